// One game as this device sees it: kept up to date, and moved one move at a time.

import * as api from "./api.js";
import { pause, Problem } from "./http.js";
import { placeIn, savePlace } from "./memory.js";

const RETRY_MS = 3000;

export class Table {
  game;
  rules;
  busy = false; // or the name of what is being sent
  #events = []; // event n stands at index n - 1, and they reach at least as far as `game`
  #loaded = new Map();

  /** `redraw` is called after every change. */
  constructor(id, redraw) {
    this.id = id;
    this.redraw = redraw;
  }

  async load() {
    const game = await api.game(this.id);
    this.rules = await api.rulesOf(game);
    await this.accept(game);
  }

  /** Runs until the screen is left. A long poll, unlike the stream, also brings a later undo or rematch. */
  async follow() {
    for (;;) {
      try {
        await this.#catchUp();
      } catch (error) {
        if (!(error instanceof Problem) || error.code === "not_found") throw error;
        await pause(RETRY_MS);
      }
    }
  }

  async #catchUp() {
    let polled;
    if (!this.#isBehind) {
      polled = await api.nextEvents(this.id, this.#events.length);
      // The plain request is the one that keeps trying, and that shows a lost connection.
      this.#add(polled ?? (await api.events(this.id, this.#events.length)));
    }
    const { version } = this.game;
    if (this.#isBehind) await this.accept(await api.game(this.id));
    // Never spin, should polls come back at once. A server that holds no more of them is asked less often.
    if (this.game.version === version) await pause(polled === null ? 1000 : 250);
  }

  /** Takes a game from any response. Responses can overtake each other, so the higher version stands. */
  async accept(game) {
    while (this.#events.length < game.version) this.#add(await api.events(this.id, this.#events.length));
    if (game.version <= this.game?.version) return;
    this.game = game;
    this.redraw();
  }

  /** Runs `work` unless other work is under way: a second tap does nothing. */
  async alone(name, work) {
    if (this.busy) return;
    this.busy = name;
    this.redraw();
    try {
      await work();
    } finally {
      this.busy = false;
      this.redraw();
    }
  }

  /** Makes one of the calls in api.js that respond with the game. `seen` is the game that the player acted on. */
  send(name, call, argument, seen = this.game) {
    return this.alone(name, async () => this.accept(await call(seen, this.place.token, argument)));
  }

  /** For a button that sends under this name: it is marked while that is on its way, and all such are off. */
  action(name, onclick, off = false) {
    return { onclick, off: off || Boolean(this.busy), "aria-busy": this.busy === name || null };
  }

  /** For drawing something that must be fetched: gives undefined at first, and redraws once it is here. */
  lazily(key, load) {
    if (!this.#loaded.has(key)) {
      this.#loaded.set(key, undefined);
      load()
        .then(
          (value) => this.#loaded.set(key, value),
          () => pause(RETRY_MS).then(() => this.#loaded.delete(key)),
        )
        .then(this.redraw);
    }
    return this.#loaded.get(key);
  }

  get place() {
    return placeIn(this.id);
  }

  get events() {
    return this.#events.slice(0, this.game.version);
  }

  /** The written turns that still stand, as they stand, oldest first. */
  get written() {
    const turns = [];
    for (const event of this.events) {
      if (event.type === "scored") turns.push(event);
      if (event.type === "undone") turns.pop();
      if (event.type !== "corrected") continue;
      turns.forEach((turn, place) => {
        const right = turn.turn === event.turn ? event : turn;
        if (turn.seat === event.seat) turns[place] = { ...right, points: event.sheet[right.category] };
      });
    }
    return turns;
  }

  /** The players that this device moves for. A seat that was freed may be somebody else's by now. */
  get mine() {
    const { seats, since } = this.place;
    const freed = this.events
      .filter(({ type, seq }) => type === "left" && seq > since)
      .map(({ seat }) => seat);
    return this.game.players.filter(
      ({ seat, resigned }) => seats.includes(seat) && !freed.includes(seat) && !resigned,
    );
  }

  get isMyTurn() {
    return this.mine.some(({ seat }) => seat === this.game.turn?.seat);
  }

  get hasRealDice() {
    return this.game.dice_source === "physical";
  }

  /** What the player has done in this turn that the server does not know yet, such as held dice. */
  get draft() {
    const { draft } = this.place;
    return draft && draft.turn === this.game.turn?.number ? draft : {};
  }

  setDraft(changes) {
    savePlace(this.id, { draft: { ...this.draft, ...changes, turn: this.game.turn?.number } });
    this.redraw();
  }

  player(seat) {
    return this.game.players.find((player) => player.seat === seat);
  }

  /** The latest event of this type, for this seat if one is given. */
  latest(type, seat) {
    return this.events.findLast((event) => event.type === type && (!seat || event.seat === seat));
  }

  box(category) {
    return this.rules.categories.find(({ id }) => id === category);
  }

  get #isBehind() {
    return this.#events.length > this.game.version;
  }

  #add({ events }) {
    for (const event of events) this.#events[event.seq - 1] = event;
  }
}
