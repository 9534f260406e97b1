// The client-side state of one game. It follows the server, and sends one move at a time.

import * as api from "./api.js";
import { pause, Problem } from "./http.js";
import { membershipOf, saveMembership } from "./storage.js";
import { checkTokens, REFUSALS } from "./tokens.js";

const RETRY_MS = 3000;

/** Returns a text that stays the same for as long as a move would mean the same. */
function positionOf({ turn, players }) {
  const sheet = players.find(({ seat }) => seat === turn?.seat)?.sheet;
  return JSON.stringify([turn?.number, turn?.seat, turn?.dice, turn?.rolls_left, sheet]);
}

export class GameClient {
  game;
  rules;
  busy = false; // While a request is in flight, this is its name.
  #events = []; // Event n is at index n - 1. The list is never behind `game`.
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

  /**
   * Follows the game until the screen is left. A long poll, unlike the stream, also gets a later rematch or
   * undo.
   */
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
      // If the poll failed, use a normal request, which retries and reports a lost connection.
      this.#add(polled ?? (await api.events(this.id, this.#events.length)));
    }
    const { version } = this.game;
    if (this.#isBehind) await this.accept(await api.game(this.id));
    // Pause in case polls return at once. Pause longer if the server refused the poll.
    if (this.game.version === version) await pause(polled === null ? 1000 : 250);
  }

  /** Accepts a game from any response. Responses can arrive out of order, so the higher version wins. */
  async accept(game) {
    while (this.#events.length < game.version) this.#add(await api.events(this.id, this.#events.length));
    if (game.version <= this.game?.version) return;
    this.game = game;
    this.redraw();
  }

  /** Runs `work` unless other work is in progress, so that a second tap does nothing. */
  async runExclusive(name, work) {
    if (this.busy) return;
    this.busy = name;
    this.redraw();
    try {
      return await work();
    } catch (error) {
      if (REFUSALS.includes(error.code)) await checkTokens(this);
      // A refused token has a notice of its own.
      if (!(error instanceof Problem && this.membership.refused)) throw error;
    } finally {
      this.busy = false;
      this.redraw();
    }
  }

  /**
   * Makes an api.js call that returns the game. `seen` is the state of the game that the player acted on, and
   * `seat` is the seat that the call is made for.
   */
  send(name, call, argument, { seen = this.game, seat } = {}) {
    return this.runExclusive(name, async () => this.accept(await call(seen, this.tokenFor(seat), argument)));
  }

  tokenFor(seat) {
    const { token, recovered, borrowed } = this.membership;
    return borrowed.includes(seat) ? recovered[seat] : token;
  }

  /** Sends a roll or a score. If the game has moved on but the turn is as the player saw it, sends it again. */
  sendMove(name, call, argument, seen = this.game) {
    const resending = async (game, token) => {
      try {
        return await call(game, token, argument);
      } catch (error) {
        if (error.code !== "stale_version") throw error;
        const current = await api.game(this.id);
        if (positionOf(current) !== positionOf(seen)) throw error;
        return resending(current, token);
      }
    };
    return this.send(name, resending, argument, { seen, seat: seen.turn.seat });
  }

  /** Returns a sending button's attributes. All such buttons are off while any request is in flight. */
  action(name, onclick, off = false) {
    return { onclick, off: off || Boolean(this.busy), "aria-busy": this.busy === name || null };
  }

  /**
   * Returns a fetched value for drawing. It returns undefined at first, and redraws when the value arrives.
   */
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

  get membership() {
    return membershipOf(this.id);
  }

  get events() {
    return this.#events.slice(0, this.game.version);
  }

  /** The written turns after any undos and corrections, oldest first. */
  get written() {
    const turns = [];
    for (const event of this.events) {
      if (event.type === "scored") turns.push(event);
      if (event.type === "undone") turns.pop();
      if (event.type !== "corrected") continue;
      turns.forEach((turn, index) => {
        const right = turn.turn === event.turn ? event : turn;
        if (turn.seat === event.seat) turns[index] = { ...right, points: event.sheet[right.category] };
      });
    }
    return turns;
  }

  wasTimedOut({ turn }) {
    return this.events.some((event) => event.type === "timed_out" && event.turn === turn);
  }

  /** The players whose seats this device holds. A seat that was freed may now belong to somebody else. */
  get held() {
    const { seats, since, refused, borrowed } = this.membership;
    const freed = this.events
      .filter(({ type, seq }) => type === "left" && seq > since)
      .map(({ seat }) => seat);
    const isOwn = (seat) => !refused && seats.includes(seat) && !freed.includes(seat);
    return this.game.players.filter(({ seat }) => isOwn(seat) || borrowed.includes(seat));
  }

  /** The players that this device moves for. */
  get mine() {
    return this.held.filter(({ resigned }) => !resigned);
  }

  /** Whether this is the host's device, and every person in the game plays on it. */
  get hostsEverybody() {
    const { host, seats } = this.membership;
    return Boolean(host) && this.game.players.every(({ seat, bot }) => bot || seats.includes(seat));
  }

  get isMyTurn() {
    return this.mine.some(({ seat }) => seat === this.game.turn?.seat);
  }

  get hasRealDice() {
    return this.game.dice_source === "physical";
  }

  /** What the player has done in this turn that the server does not know yet, such as held dice. */
  get draft() {
    const { draft } = this.membership;
    return draft && draft.turn === this.game.turn?.number ? draft : {};
  }

  setDraft(changes) {
    saveMembership(this.id, { draft: { ...this.draft, ...changes, turn: this.game.turn?.number } });
    this.redraw();
  }

  player(seat) {
    return this.game.players.find((player) => player.seat === seat);
  }

  /** Returns the latest event of this type, for this seat if one is given. */
  latest(type, seat) {
    return this.events.findLast((event) => event.type === type && (!seat || event.seat === seat));
  }

  /** Returns the boxes that a player may still choose from, before any dice are known. */
  openBoxes({ sheet }) {
    const empty = this.rules.categories.filter(({ id }) => sheet[id] === null);
    return this.rules.definition.in_order ? empty.slice(0, 1) : empty;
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
