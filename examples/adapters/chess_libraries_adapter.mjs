// Three npm packages as implementations of `chess`. Name one as the argument, and its folder in NODE_PATH.
// A move is legal if the package lists it, and has not declared the game over. A draw that must be claimed is not.

import { createRequire } from "node:module";
import { move, serve } from "../javascript/rulewright.mjs";

const KINDS = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SIDES = { w: "white", b: "black" };
const OTHER = { white: "black", black: "white" };

// Each gives `options` as pairs of coordinates, such as "e7e8q", and a function that plays them.
const LIBRARIES = {
  chess(library) {
    const client = (library.default ?? library).createUCI();
    return {
      turn: () => client.game.getCurrentSide().name,
      options: () => Object.keys(client.getStatus().uciMoves).map((it) => [it, () => client.move(it)]),
      piece(square) {
        const { piece } = client.getStatus().board.squares.find((it) => it.file + it.rank === square);
        return piece && { side: piece.side.name, kind: piece.type };
      },
      isMate: () => client.getStatus().isCheckmate,
      isDraw: () => client.getStatus().isStalemate,
    };
  },

  "chess.js"({ Chess }) {
    const game = new Chess();
    return {
      turn: () => SIDES[game.turn()],
      options: () => game.moves({ verbose: true }).map((it) => [it.lan, () => game.move(it)]),
      piece(square) {
        const piece = game.get(square);
        return piece && { side: SIDES[piece.color], kind: KINDS[piece.type] };
      },
      isMate: () => game.isCheckmate(),
      isDraw: () => game.isStalemate() || game.isInsufficientMaterial(),
    };
  },

  kokopu({ Position }) {
    const position = new Position();
    return {
      turn: () => SIDES[position.turn()],
      options: () => position.moves().map((it) => [position.uci(it), () => position.play(it)]),
      piece(square) {
        const [side, kind] = position.square(square);
        return kind && { side: SIDES[side], kind: KINDS[kind] };
      },
      isMate: () => position.isCheckmate(),
      isDraw: () => position.isStalemate() || position.isDead(),
    };
  },
};

const name = process.argv[2];
const library = createRequire(import.meta.url)(name);
const cellOf = (square) => [8 - Number(square[1]), "abcdefgh".indexOf(square[0])];

serve(() => {
  const game = LIBRARIES[name](library);
  const winners = () => (game.isMate() ? [OTHER[game.turn()]] : game.isDraw() ? [] : null);
  return {
    moves: () =>
      (winners() ? [] : game.options()).map(([text, play]) => [
        move(game.turn(), "move", { from: cellOf(text), to: cellOf(text.slice(2)), promotion: KINDS[text[4]] }),
        play,
      ]),
    observe: () => ({
      board: [..."87654321"].map((rank) => [..."abcdefgh"].map((file) => game.piece(file + rank) || null)),
      winners: winners(),
    }),
  };
});
