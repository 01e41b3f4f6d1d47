// Fresh Fish as a game server might have it. It knows nothing of Rulewright: it has words of its own,
// numbers the squares, shuffles its own pile, and makes every move that leaves no choice.

export const TRADES = ["fish", "fuel", "games", "waste"];
const PARK = "park";

export class RuleError extends Error {}

function insist(condition, complaint) {
  if (!condition) throw new RuleError(complaint);
}

export class FreshFish {
  /** `depots` gives a square for each trade, and `random()` a number from 0 up to 1. */
  constructor({ playerCount, width, parks, depots, random }) {
    this.width = width;
    this.depots = depots;
    // A square is "land", "road", "park", "shop" or "depot". `claim` is the player who has reserved it.
    this.squares = Array.from({ length: width * width }, () => ({ use: "land", claim: null }));
    for (const trade of TRADES) this.squares[depots[trade]].use = "depot";
    this.players = Array.from({ length: playerCount }, (_, seat) => ({
      seat,
      coins: 15,
      pegs: 6,
      licences: new Set(),
      shops: new Map(),
    }));
    this.pile = shuffled([...this.players.flatMap(() => TRADES), ...Array(parks).fill(PARK)], random);
    this.turns = 0;
    this.auction = null;
    this.placing = null;
    this.results = null;
    /** What has happened without a player asking for it. */
    this.events = [];
    this.#layRoads();
    this.#carryOn();
  }

  get current() {
    return this.players[this.turns % this.players.length];
  }

  /** The players from whom the game expects something. */
  get awaited() {
    if (this.results) return [];
    if (this.auction) return this.auction.bidders.filter((player) => !this.auction.bids.has(player));
    return [this.placing?.player ?? this.current];
  }

  get winners() {
    return this.players.filter(({ seat }) => this.results[seat] === Math.min(...this.results));
  }

  squaresWhere(test) {
    return this.squares.flatMap((square, index) => (test(square) ? [index] : []));
  }

  claimsOf(player) {
    return this.squaresWhere((square) => square.claim === player);
  }

  claim(player, square) {
    this.#insistOnTurn(player);
    insist(player.pegs > 0, "you have no peg left");
    insist(this.#claimable().includes(square), "you cannot claim that square");
    player.pegs -= 1;
    this.squares[square].claim = player;
    this.turns += 1;
    this.#carryOn();
  }

  draw(player) {
    this.#insistOnTurn(player);
    insist(this.claimsOf(player).length > 0, "you have nowhere to build");
    const tile = this.pile.pop();
    this.events.push({ type: "drawn", tile });
    if (tile === PARK) {
      this.placing = { player, tile };
    } else {
      // Listed from the drawer onwards, which is also the order that breaks a tie.
      const round = [...this.players.slice(player.seat), ...this.players.slice(0, player.seat)];
      const bidders = round.filter((each) => !each.licences.has(tile));
      if (bidders.length > 1) this.auction = { tile, bidders, bids: new Map() };
      else this.#sell(tile, bidders[0], 0);
    }
    this.#carryOn();
  }

  bid(player, coins) {
    insist(this.auction && this.awaited.includes(player), "no bid is expected from you");
    insist(coins >= 0 && coins <= player.coins, `bid from 0 to ${player.coins}`);
    const { tile, bidders, bids } = this.auction;
    bids.set(player, coins);
    if (bids.size < bidders.length) return;
    const price = Math.max(...bids.values());
    const buyer = bidders.find((each) => bids.get(each) === price);
    this.auction = null;
    this.#sell(tile, buyer, price);
    this.#carryOn();
  }

  place(player, square) {
    insist(this.placing?.player === player, "you have nothing to place");
    insist(this.squares[square].claim === player, "that is not your claim");
    const { tile } = this.placing;
    this.placing = null;
    this.squares[square] = { use: tile === PARK ? "park" : "shop", claim: null };
    if (tile !== PARK) player.shops.set(tile, square);
    if (tile === PARK || player.shops.size <= 2) player.pegs += 1;
    if (player === this.current) this.turns += 1;
    this.#layRoads();
    this.#carryOn();
  }

  #insistOnTurn(player) {
    insist(!this.results, "the game is over");
    insist(!this.auction && !this.placing && player === this.current, "it is not your turn");
  }

  #sell(trade, buyer, price) {
    buyer.coins -= price;
    buyer.licences.add(trade);
    if (this.claimsOf(buyer).length > 0) this.placing = { player: buyer, tile: trade };
  }

  /** Goes on until a player has a choice to make, or the game is over. */
  #carryOn() {
    if (this.auction) return;
    if (this.placing) {
      const { player } = this.placing;
      const [square, ...others] = this.claimsOf(player);
      if (others.length > 0) return;
      this.events.push({ type: "placed", player, square });
      this.place(player, square);
    } else if (this.pile.length === 0 || !this.squares.some(({ use }) => use === "land")) {
      this.squaresWhere(({ use }) => use === "land").forEach((square) => this.#pave(square));
      this.results = this.players.map((player) => this.#score(player));
    } else if (this.claimsOf(this.current).length === 0 && this.#claimable().length === 0) {
      this.events.push({ type: "passed", player: this.current });
      this.turns += 1;
      this.#carryOn();
    }
  }

  #claimable() {
    const vacant = this.squaresWhere(({ use, claim }) => use === "land" && !claim);
    if (this.turns < this.players.length) return vacant;
    const isAnchor = (square) => this.squares[square].use === "road" || this.squares[square].claim;
    const adjoining = vacant.filter((square) => this.#around(square).some(isAnchor));
    return adjoining.length > 0 ? adjoining : vacant;
  }

  #layRoads() {
    const unbuilt = new Set(this.squaresWhere(({ use }) => use === "land" || use === "road"));
    const needed = this.#cutSquares(unbuilt);
    for (const site of this.squaresWhere(({ use }) => use === "shop" || use === "depot")) {
      const ways = this.#around(site).filter((square) => unbuilt.has(square));
      if (ways.length === 1) needed.add(ways[0]);
    }
    needed.forEach((square) => this.#pave(square));
  }

  /** The squares without which a connected area falls apart, by one depth-first search. */
  #cutSquares(area) {
    const depths = new Map();
    const cuts = new Set();
    const visit = (square, depth) => {
      depths.set(square, depth);
      let highest = depth;
      let branches = 0;
      for (const next of this.#around(square).filter((each) => area.has(each))) {
        const isNew = !depths.has(next);
        const reach = isNew ? visit(next, depth + 1) : depths.get(next);
        if (isNew && reach >= depth) branches += 1;
        highest = Math.min(highest, reach);
      }
      if (branches > (depth === 0 ? 1 : 0)) cuts.add(square);
      return highest;
    };
    const [start] = area;
    visit(start, 0);
    return cuts;
  }

  #pave(square) {
    const { claim } = this.squares[square];
    if (claim) claim.pegs += 1;
    this.squares[square] = { use: "road", claim: null };
  }

  #score(player) {
    const longest = 4 + 2 * this.players.length;
    const lengths = TRADES.map((trade) =>
      player.shops.has(trade) ? this.#wayLength(player.shops.get(trade), this.depots[trade]) : Infinity,
    );
    return lengths.reduce((sum, length) => sum + Math.min(length, longest), 0) - player.coins;
  }

  #wayLength(shop, depot) {
    const goal = this.#around(depot);
    const seen = new Set();
    let front = [shop];
    for (let length = 1; front.length > 0; length += 1) {
      front = [...new Set(front.flatMap((square) => this.#around(square)))];
      front = front.filter((square) => this.squares[square].use === "road" && !seen.has(square));
      if (front.some((square) => goal.includes(square))) return length;
      front.forEach((square) => seen.add(square));
    }
    return Infinity;
  }

  #around(square) {
    const column = square % this.width;
    const sides = [square - this.width, square + this.width];
    if (column > 0) sides.push(square - 1);
    if (column < this.width - 1) sides.push(square + 1);
    return sides.filter((each) => each >= 0 && each < this.squares.length);
  }
}

function shuffled(tiles, random) {
  for (let last = tiles.length - 1; last > 0; last -= 1) {
    const other = Math.floor(random() * (last + 1));
    [tiles[last], tiles[other]] = [tiles[other], tiles[last]];
  }
  return tiles;
}
