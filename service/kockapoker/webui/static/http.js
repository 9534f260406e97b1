// Requests that outlast a lost connection: each is sent again until the server responds.

const TIMEOUT_MS = 10_000;
const LONGEST_BACKOFF_MS = 3000;
const LAST_BACKOFF_AFTER_A_FAULT_MS = 1000; // a read that the server failed is tried three times more
const LONGEST_RETRY_AFTER_S = 15; // beyond this, telling the player beats waiting

/** An error from the server, with the `code` of its problem+json. */
export class Problem extends Error {
  constructor({ code, detail, errors = {} }) {
    super(Object.values(errors).flat()[0] ?? detail);
    this.code = code;
    this.fields = Object.keys(errors);
  }
}

/** Sends "change" whenever `trouble` may have become "lost", "busy" or undefined. */
export const connection = new EventTarget();
const troubles = new Map();
export const trouble = () => [...troubles.values()][0];

let clockSkew = 0;
export const serverNow = () => Date.now() + clockSkew;

let screen = new AbortController();

/** Drops every request and pause of the screen that is being left. The signal marks the next leaving. */
export function leaveScreen() {
  screen.abort();
  screen = new AbortController();
  return screen.signal;
}

export function pause(ms) {
  const { signal } = screen;
  return new Promise((resolve, reject) => {
    const leave = () => reject(signal.reason);
    signal.addEventListener("abort", leave);
    setTimeout(() => {
      signal.removeEventListener("abort", leave);
      resolve();
    }, ms);
  });
}

/**
 * Gives the response's body, or throws a Problem. Only pass what is safe to send twice.
 * `patient` is for a request whose 503 means "still working on it", and is no trouble.
 */
export async function request(method, url, { patient, ...options } = {}) {
  const self = Symbol();
  try {
    for (let backoff = 250; ; backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MS)) {
      const result = await attempt(method, url, options);
      if (result?.ok) return result.body;
      const lost = !result || [502, 503, 504].includes(result.status);
      const failed = method === "GET" && result?.status === 500 && backoff <= LAST_BACKOFF_AFTER_A_FAULT_MS;
      const busy = result?.retryAfter > 0 && result.retryAfter <= LONGEST_RETRY_AFTER_S;
      if (!lost && !busy && !failed) throw new Problem(result.body);
      report(self, busy || failed ? !patient && "busy" : "lost");
      await pause(busy ? result.retryAfter * 1000 : backoff);
    }
  } finally {
    report(self, null);
  }
}

/** One try at a long poll. Gives null if it fails, or once there is reason to doubt the line. */
export async function poll(url, seconds) {
  const result = await attempt("GET", url, { timeout: (seconds + 5) * 1000, doubting: true });
  return result?.ok ? result.body : null;
}

async function attempt(method, url, { headers, body, timeout = TIMEOUT_MS, doubting }) {
  const { signal: leaving } = screen;
  const over = new AbortController();
  const stop = () => over.abort();
  const timer = setTimeout(stop, timeout);
  leaving.addEventListener("abort", stop, { signal: over.signal });
  if (doubting) {
    // A phone that slept, or changed network, may hold a dead connection without knowing it.
    for (const change of ["online", "offline", "visibilitychange"]) {
      addEventListener(change, stop, { signal: over.signal });
    }
  }
  try {
    const response = await fetch(url, {
      method,
      headers: body ? { ...headers, "Content-Type": "application/json" } : headers,
      body: body && JSON.stringify(body),
      signal: over.signal,
    });
    if (method === "POST" || doubting) noteClock(response); // other responses may come from a cache
    const isJson = response.headers.get("Content-Type")?.includes("json");
    return {
      ok: response.ok,
      status: response.status,
      retryAfter: Number(response.headers.get("Retry-After")),
      body: await (isJson ? response.json() : response.text()),
    };
  } catch {
    if (leaving.aborted) throw leaving.reason;
    return null;
  } finally {
    clearTimeout(timer);
    stop();
  }
}

function noteClock(response) {
  const time = Date.parse(response.headers.get("Date"));
  if (time) clockSkew = time + 500 - Date.now(); // the header drops the fraction of its second
}

function report(who, kind) {
  if (kind) troubles.set(who, kind);
  else troubles.delete(who);
  connection.dispatchEvent(new Event("change"));
}
