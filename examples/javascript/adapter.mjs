// Connects fresh-fish.mjs to Rulewright. It translates, and holds no rule.
//
//     rulewright test fresh-fish -- node examples/javascript/adapter.mjs

import { FreshFish, RuleError, TRADES } from "./fresh-fish.mjs";
import { IllegalMove, Unsupported, move, serve } from "./rulewright.mjs";

const byTrade = (valueOf) => Object.fromEntries(TRADES.map((trade) => [trade, valueOf(trade)]));
const seats = (players) => players.map((player) => player.seat);

/** The same seed gives the same pile, so that a failure can be played again and shrunk. */
function seeded(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

await serve(({ game: name, params, seed }) => {
  if (name !== "fresh-fish") throw new Unsupported("this is Fresh Fish");
  const toSquare = ([row, column]) => row * params.size + column;
  const toCell = (square) => [Math.floor(square / params.size), square % params.size];
  const game = new FreshFish({
    playerCount: params.players,
    width: params.size,
    parks: params.neutrals,
    depots: byTrade((trade) => toSquare(params.centres[trade])),
    random: seeded(seed),
  });

  function apply({ by, action, args }) {
    const player = game.players[by];
    const actions = {
      reserve: () => game.claim(player, toSquare(args.cell)),
      draw: () => game.draw(player),
      bid: () => game.bid(player, args.amount),
      build: () => game.place(player, toSquare(args.cell)),
    };
    if (!player || !actions[action]) throw new IllegalMove("the server makes such moves itself");
    try {
      actions[action]();
    } catch (error) {
      throw error instanceof RuleError ? new IllegalMove(error.message) : error;
    }
  }

  function toMove({ type, tile, player, square }) {
    if (type === "passed") return move(player.seat, "skip");
    if (type === "placed") return move(player.seat, "build", { cell: toCell(square) });
    return move("chance", "reveal", { tile: TRADES.includes(tile) ? tile : "neutral" });
  }

  function observe() {
    const { players, results } = game;
    const cellsUsedAs = (use) => game.squaresWhere((square) => square.use === use).map(toCell);
    return {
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
    };
  }

  return { apply, observe, played: () => game.events.splice(0).map(toMove) };
});
