// HTTP requests that survive a lost connection. Each is retried until the server responds.

const TIMEOUT_MS = 10_000;
const MAX_BACKOFF_MS = 3000;
const MAX_BACKOFF_AFTER_500_MS = 1000; // A GET that ends in a 500 is retried three times.
const MAX_RETRY_AFTER_SECONDS = 15; // A longer wait is reported to the player instead.

/** An error from the server, with the `code` of its problem+json. */
export class Problem extends Error {
  constructor({ code, detail, errors = {} }) {
    super(Object.values(errors).flat()[0] ?? detail);
    this.code = code;
    this.fields = Object.keys(errors);
  }
}

/** Fires "change" whenever `connectionProblem()` may have become "lost", "busy" or undefined. */
export const connection = new EventTarget();
const connectionProblems = new Map();
export const connectionProblem = () => [...connectionProblems.values()][0];

let clockSkew = 0;
export const serverNow = () => Date.now() + clockSkew;

let screen = new AbortController();

/** Aborts the current screen's requests and pauses. Returns a signal that aborts with the next screen. */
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
 * Returns the response's body, or throws a Problem. The request must be safe to send twice. With
 * `expectsBusy`, a 503 means that the server is still preparing the result, and shows no warning.
 */
export async function request(method, url, { expectsBusy, ...options } = {}) {
  const self = Symbol();
  try {
    for (let backoff = 250; ; backoff = Math.min(backoff * 2, MAX_BACKOFF_MS)) {
      const result = await attempt(method, url, options);
      if (result?.ok) return result.body;
      const lost = !result || [502, 503, 504].includes(result.status);
      const failed = method === "GET" && result?.status === 500 && backoff <= MAX_BACKOFF_AFTER_500_MS;
      const busy = result?.retryAfter > 0 && result.retryAfter <= MAX_RETRY_AFTER_SECONDS;
      if (!lost && !busy && !failed) throw new Problem(result.body);
      report(self, busy || failed ? !expectsBusy && "busy" : "lost");
      await pause(busy ? result.retryAfter * 1000 : backoff);
    }
  } finally {
    report(self, null);
  }
}

/** Sends one long poll. Returns null if it fails, or if the connection may have been lost. */
export async function poll(url, seconds) {
  const result = await attempt("GET", url, { timeout: (seconds + 5) * 1000, isLongPoll: true });
  return result?.ok ? result.body : null;
}

async function attempt(method, url, { headers, body, timeout = TIMEOUT_MS, isLongPoll }) {
  const { signal: leaving } = screen;
  const over = new AbortController();
  const stop = () => over.abort();
  const timer = setTimeout(stop, timeout);
  leaving.addEventListener("abort", stop, { signal: over.signal });
  if (isLongPoll) {
    // A phone that slept or changed network may have a dead connection without noticing.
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
    updateClockSkew(response);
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

function updateClockSkew(response) {
  const time = Date.parse(response.headers.get("Date"));
  const mayBeCached = response.headers.get("Cache-Control")?.includes("max-age");
  if (time && !mayBeCached) clockSkew = time + 500 - Date.now(); // The header is rounded down to a whole second.
}

function report(who, kind) {
  if (kind) connectionProblems.set(who, kind);
  else connectionProblems.delete(who);
  connection.dispatchEvent(new Event("change"));
}
