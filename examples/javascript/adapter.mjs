// Connects fresh-fish.mjs to Rulewright. It translates, and holds no rule.
//
//     rulewright test fresh-fish -- node examples/javascript/adapter.mjs

import { createInterface } from "node:readline";
import { FreshFish, RuleError, TRADES } from "./fresh-fish.mjs";

let game;

const toSquare = ([row, column], width = game.width) => row * width + column;
const toCell = (square) => [Math.floor(square / game.width), square % game.width];
const byTrade = (valueOf) => Object.fromEntries(TRADES.map((trade) => [trade, valueOf(trade)]));

/** The same seed gives the same pile, so that a failure can be played again and shrunk. */
function seeded(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function start({ game: name, params, seed }) {
  if (name !== "fresh-fish") return { unsupported: "this is Fresh Fish" };
  game = new FreshFish({
    playerCount: params.players,
    width: params.size,
    parks: params.neutrals,
    depots: byTrade((trade) => toSquare(params.centres[trade], params.size)),
    random: seeded(seed),
  });
  return report();
}

function apply({ move: { by, action, args } }) {
  const player = game.players[by];
  const actions = {
    reserve: () => game.claim(player, toSquare(args.cell)),
    draw: () => game.draw(player),
    bid: () => game.bid(player, args.amount),
    build: () => game.place(player, toSquare(args.cell)),
  };
  if (!player || !actions[action]) return { illegal: "the server makes such moves itself" };
  try {
    actions[action]();
  } catch (error) {
    if (error instanceof RuleError) return { illegal: error.message };
    throw error;
  }
  return report();
}

function toMove({ type, tile, player, square }) {
  if (type === "passed") return { by: player.seat, action: "skip" };
  if (type === "placed") return { by: player.seat, action: "build", args: { cell: toCell(square) } };
  return { by: "chance", action: "reveal", args: { tile: TRADES.includes(tile) ? tile : "neutral" } };
}

function report() {
  const { players, results } = game;
  const seats = (some) => some.map((player) => player.seat);
  const cellsUsedAs = (use) => game.squaresWhere((square) => square.use === use).map(toCell);
  return {
    then: game.events.splice(0).map(toMove),
    state: {
      to_move: seats(game.awaited),
      money: players.map((player) => player.coins),
      markers: players.map((player) => player.pegs),
      reserved: players.map((player) => game.claimsOf(player).map(toCell)),
      owned: players.map((player) => [...player.licences]),
      sites: players.map(({ shops }) => byTrade((trade) => (shops.has(trade) ? toCell(shops.get(trade)) : null))),
      roads: cellsUsedAs("road"),
      buildings: cellsUsedAs("park"),
      scores: results,
      winners: results && seats(game.winners),
    },
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(request.op === "start" ? start(request) : apply(request)));
}
