// The npm package morris 0.1.4 as an implementation of `nine-mens-morris`. Name its folder in NODE_PATH.
// A move is legal if the package reports success.

import { createRequire } from "node:module";
import { IllegalMove, serve } from "../javascript/rulewright.mjs";

const Morris = createRequire(import.meta.url)("morris");

// In the package's order: ring by ring, and clockwise.
const POINTS = "a7d7g7g4g1d1a1a4b6d6f6f4f2d2b2b4c5d5e5e4e3d3c3c4".match(/../g);

serve(() => {
  const game = new Morris({});
  const at = (point) => game.board.getPointPosition(POINTS.indexOf(point));
  const owner = (point) => game.board.map[POINTS.indexOf(point)].team;
  const byTeam = (value) => Object.fromEntries(game.teams.map((team) => [team.name, value(team)]));
  const winners = () => {
    if (game.gameOver) return game.teams.filter((team) => team.activePieces.length).map((team) => team.name);
    return game.draw ? [] : null;
  };
  // `move` and `remove` are not told who acts. They take it from the owner of the man.
  const actions = {
    place: (by, { point }) => game.set({ team: by, ...at(point) }),
    move: (by, { source, target }) => owner(source) === by && game.move(at(source), at(target)),
    remove: (by, { point }) => owner(point) && owner(point) !== by && game.remove(at(point)),
  };
  return {
    apply({ by, action, args }) {
      const done = by !== "chance" && !winners() && actions[action](by, args);
      if (!done?.success) throw new IllegalMove(done?.error?.message ?? "the package cannot be asked for this move");
    },
    observe: () => ({
      men: byTeam((team) => POINTS.filter((point) => owner(point) === team.name)),
      hand: byTeam((team) => team.pieces.filter((piece) => piece.point === null).length),
      winners: winners(),
    }),
  };
});
