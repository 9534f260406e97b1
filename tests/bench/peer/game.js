// Kockapóker for boardgame.io: a throw, one reroll and a box, for 15 rounds.
const { INVALID_MOVE } = require("boardgame.io/core");

const FACES = [6, 5, 4, 3, 2, 1];
const count = (dice, face) => dice.filter((die) => die === face).length;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const groups = (dice, size) => FACES.filter((face) => count(dice, face) >= size);
const showing = (face) => (dice) => face * count(dice, face);
const ofAKind = (size) => (dice) => size * (groups(dice, size)[0] ?? 0);
const run = (length, pays) => (dice) =>
  FACES.some((top) => FACES.slice(-length).every((step) => dice.includes(top + 1 - step))) ? pays : 0;

const BOXES = {
  ones: showing(1),
  twos: showing(2),
  threes: showing(3),
  fours: showing(4),
  fives: showing(5),
  sixes: showing(6),
  one_pair: ofAKind(2),
  two_pairs: (dice) => (groups(dice, 2).length === 2 ? 2 * sum(groups(dice, 2)) : 0),
  three_of_a_kind: ofAKind(3),
  four_of_a_kind: ofAKind(4),
  five_of_a_kind: (dice) => (groups(dice, 5).length ? 50 : 0),
  small_straight: run(4, 30),
  large_straight: run(5, 40),
  full_house: (dice) => (groups(dice, 2).length === 2 && groups(dice, 3).length ? 25 : 0),
  chance: sum,
};
const ROUNDS = Object.keys(BOXES).length;

function roll({ G, random }, hold) {
  if (G.rolls === 2 || (G.rolls === 1 && !Array.isArray(hold))) return INVALID_MOVE;
  G.dice = random.D6(5).map((die, place) => (G.rolls && hold[place] ? G.dice[place] : die));
  G.rolls += 1;
}

function write({ G, playerID, events }, box) {
  if (!G.rolls || !Object.hasOwn(BOXES, box) || box in G.sheets[playerID]) return INVALID_MOVE;
  G.sheets[playerID][box] = BOXES[box]([...G.dice]);
  G.dice = null;
  G.rolls = 0;
  G.written += 1;
  events.endTurn();
}

module.exports = {
  name: "kockapoker",
  disableUndo: true,
  setup: ({ ctx }) => ({ dice: null, rolls: 0, written: 0, sheets: ctx.playOrder.map(() => ({})) }),
  moves: { roll, write },
  endIf: ({ G, ctx }) =>
    G.written === ROUNDS * ctx.numPlayers ? { totals: G.sheets.map((s) => sum(Object.values(s))) } : undefined,
};
