// A client for Kockapóker, to copy into your project. It is an ES module for browsers and Node.js 20 or later.
// Paths are relative to /v1. The types list the fields that most front ends need.

/**
 * @typedef {{seat: number, name: string, player_id: string | null, resigned: boolean, total: number, sheet: Record<string, number | null>}} Player
 * @typedef {{number: number, round: number, seat: number, deadline: string | null, dice: number[] | null, rolls_left: number, options: Record<string, number>}} Turn
 * @typedef {{number: number, seat: number, dice: number[] | null, category: string, points: number, timed_out: boolean}} LastTurn
 * @typedef {{id: string, version: number, status: "waiting" | "playing" | "finished" | "abandoned", players: Player[], turn: Turn | null, last_turn: LastTurn | null, winners: number[], forfeited: boolean}} Game
 * @typedef {{seq: number, type: string, at: string, [field: string]: unknown}} GameEvent
 * @typedef {Record<string, string | number | boolean | string[]>} Query
 * @typedef {{body?: object, query?: Query, key?: string, version?: number}} Options
 */

/** An error response. Branch on `code`, which is undefined if a proxy responded instead of the service. */
export class ApiError extends Error {
  /** @param {Response} response @param {{code?: string, detail?: string, errors?: Record<string, string[]>}} problem */
  constructor(response, problem) {
    super(problem.detail ?? `HTTP status ${response.status}`);
    this.problem = problem;
    this.status = response.status;
    this.code = problem.code;
    this.retryAfter = Number(response.headers.get("Retry-After")) || 0;
  }
}

// crypto.randomUUID() is missing on pages without HTTPS.
const randomDigit = () => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
const newUuid = () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, randomDigit);

export class Client {
  /** `renew` returns a new session token. A request is retried for up to `retrySeconds`.
   * @param {string} url @param {{token?: string, renew?: () => Promise<string>, retrySeconds?: number}} options */
  constructor(url, { token, renew, retrySeconds = 120 } = {}) {
    this.base = new URL(`${url.replace(/\/$/, "")}/v1/`, globalThis.location?.href);
    if (!this.base.protocol.startsWith("http")) throw new TypeError(`Start the URL with http:// or https://: ${url}`);
    this.token = token;
    this.renew = renew;
    this.retrySeconds = retrySeconds;
  }

  /** @type {<T = any>(path: string, query?: Query) => Promise<T>} */
  get = (path, query) => this.request("GET", path, { query });

  /** @type {<T = any>(path: string, body?: object, options?: Options) => Promise<T>} */
  post = (path, body, options) => this.request("POST", path, { body, ...options });

  /** Throw or reroll, unless the game has changed since this copy of it.
   * @type {(game: Game, move?: {keep?: number[], hold?: boolean[], salt?: string, dice?: number[], seat?: number}) => Promise<Game>} */
  roll = ({ id, version }, move) => this.post(`games/${id}/turns/current/rolls`, move, { version });

  /** Write a box, unless the game has changed since this copy of it.
   * @type {(game: Game, move: {category: string, dice?: number[], points?: number, seat?: number}) => Promise<Game>} */
  score = ({ id, version }, move) => this.post(`games/${id}/scores`, move, { version });

  /** Return the response's JSON, or else a Blob. All attempts share a key, so only one can count.
   * @template [T=any] @param {string} method @param {string} path @param {Options} options @returns {Promise<T>} */
  async request(method, path, { body, query = {}, key = newUuid(), version } = {}) {
    const url = new URL(path.replace(/^\//, ""), this.base);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values].flat()) url.searchParams.append(name, String(value));
    }
    const headers = { "Idempotency-Key": key, ...(version && { "If-Match": `"${version}"` }) };
    const init = { method, headers, body: JSON.stringify(body) };
    const deadline = Date.now() + this.retrySeconds * 1000;
    for (let attempt = 0; ; attempt++) {
      try {
        const response = await this.#send(url, init, 30 + Number(query.wait ?? 0));
        return await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.blob());
      } catch (error) {
        await this.#prepareRetry(error, attempt, deadline);
      }
    }
  }

  /** Yield the items on every page of a list.
   * @template [T=any] @param {string} path @param {Query} query @returns {AsyncGenerator<T>} */
  async *items(path, query = {}) {
    const { wait, ...filters } = query;
    for (let page = await this.get(path, query); ; page = await this.get(path, { ...filters, cursor: page.next_cursor })) {
      yield* Object.values(page).find(Array.isArray) ?? [];
      if (!page.next_cursor) return;
    }
  }

  /** Yield {event} once for each event, and {game} when caught up, until the game ends.
   * @param {string} gameId @returns {AsyncGenerator<{event?: GameEvent, game?: Game}>} */
  async *follow(gameId, after = 0) {
    const url = new URL(`games/${gameId}/stream`, this.base);
    for (let lastId = String(after), attempt = 0; ; attempt++) {
      let reader;
      try {
        // The timeout reconnects every minute, so a connection that has died silently is replaced.
        const response = await this.#send(url, { headers: { "Last-Event-ID": lastId } }, 60);
        if (response.status === 204 || !response.body) return;
        reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
        attempt = 0;
        for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
          const messages = (rest + chunk.value).split("\n\n");
          rest = messages.pop() ?? "";
          for (const message of messages) {
            const [, id, name, data] = message.match(/^id: (\S+)\nevent: (\S+)\ndata: (.*)/s) ?? [];
            if (!id || id === lastId) continue; // A heartbeat has no id.
            lastId = id;
            yield { [name === "game" ? "game" : "event"]: JSON.parse(data) };
          }
        }
      } catch (error) {
        await this.#prepareRetry(error, attempt, Infinity);
      } finally {
        reader?.cancel().catch(() => {}); // The caller may have left its loop.
      }
    }
  }

  /** @param {URL} url @param {RequestInit} init @param {number} seconds */
  async #send(url, init, seconds) {
    const headers = { ...init.headers, ...(this.token && { Authorization: `Bearer ${this.token}` }) };
    const response = await fetch(url, { ...init, headers, signal: AbortSignal.timeout(seconds * 1000) });
    if (response.ok) return response;
    const text = await response.text();
    throw new ApiError(response, response.headers.get("Content-Type")?.includes("problem+json") ? JSON.parse(text) : {});
  }

  /** Wait for the next attempt, or throw the error if that would be in vain or too late.
   * @param {unknown} error @param {number} attempt @param {number} deadline */
  async #prepareRetry(error, attempt, deadline) {
    let ms = (50 + 50 * Math.random()) * 2 ** Math.min(attempt, 6);
    if (error instanceof ApiError) {
      ms = Math.max(ms, error.retryAfter * 1000);
      if (error.code === "token_expired" && this.renew) this.token = await this.renew();
      else if (error.status !== 429 && error.status < 500) throw error;
    }
    if (Date.now() + ms > deadline) throw error;
    await new Promise((resolve) => setTimeout(resolve, ms));
  }
}
