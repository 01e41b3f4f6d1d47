// An engine's side of Rulewright's protocol. Copy this file beside your adapter.

import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";

/** The engine refuses a move, and has changed nothing. */
export class IllegalMove extends Error {}

/** The engine cannot play these parameters. */
export class Unsupported extends Error {}

/** A move as the protocol writes it. An argument that is null is left out, which means the same. */
export function move(by, action, args = {}) {
  return { by, action, args: Object.fromEntries(Object.entries(args).filter(([, value]) => value != null)) };
}

/**
 * Speaks the protocol until the input ends. `begin({ game, params, seed, start })` gives an object with
 *
 *     observe()           the observables
 *     moves()             for each move that the engine offers, [move, play]; `play` is given the move's luck
 *     apply(move, luck)   instead of `moves`: plays a move, or throws IllegalMove
 *     played()            optional: the moves that the engine has made by itself since it was last asked
 *     announce            optional: the additions to the protocol that the engine needs
 */
export async function serve(begin) {
  // What an engine logs must not be taken for a reply.
  console.log = console.info = console.debug = console.error;
  let game;
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line.trim()) continue;
    const request = JSON.parse(line);
    let reply;
    try {
      if (request.op === "start") game = begin(request);
      else apply(game, request.move, request.luck ?? []);
      reply = {
        state: game.observe(),
        legal: game.moves?.().map(([offered]) => offered),
        then: game.played?.(),
        announce: request.op === "start" ? game.announce : undefined,
      };
    } catch (error) {
      if (error instanceof IllegalMove) reply = { illegal: error.message };
      else if (error instanceof Unsupported) reply = { unsupported: error.message };
      else throw error;
    }
    process.stdout.write(`${JSON.stringify(reply)}\n`);
  }
}

function apply(game, sent, luck) {
  if (game.apply) return game.apply(sent, luck);
  const wanted = move(sent.by, sent.action, sent.args);
  const found = game.moves().find(([offered]) => isDeepStrictEqual(offered, wanted));
  if (!found) throw new IllegalMove("the engine does not offer this move");
  found[1](luck);
}
