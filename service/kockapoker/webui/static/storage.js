// Local storage, so that a reload loses nothing.

const PREFIX = "kockapoker:";
const unsaved = new Map(); // If the browser refuses storage, values are kept here until the tab closes.

export function loadItem(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function saveItem(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * Returns what this device has stored about its part in a game. A watcher has no token.
 *
 * - `token`, `seats` and `host` are its rights, and `since` is the game's version when it joined.
 * - `refused` is the error code with which the server has refused `token`.
 * - `recovered` maps other people's seats to tokens, and `borrowed` lists those that this device plays for.
 * - `joinedWith` is the invite code that a guest used.
 * - `invite` is the invite code and `seatTokens` maps seats to tokens. Only the host has them.
 * - `joining` is a join request that has had no response yet. If it is cancelled, its token moves to
 *   `unconfirmedToken`, since the request may have arrived.
 * - `warned` says that the player knows that this browser does not save the seat.
 * - `accepted` says that the player wants this rematch, and `playsOn` that they play on after winning.
 * - `draft` is the part of the current turn that has not been sent.
 * - `summary` is for the list on the start page.
 * - `told` is the version up to which events have been reported to the player.
 */
export const membershipOf = (id) => ({
  seats: [],
  since: 0,
  recovered: {},
  borrowed: [],
  ...loadItem(`game:${id}`),
});

export const isOnlyInMemory = (id) => unsaved.has(`game:${id}`);

export function saveMembership(id, changes) {
  saveItem(`game:${id}`, { ...membershipOf(id), ...changes });
}

/** Returns the keys of the items whose key begins with `start`. */
export function storedKeys(start) {
  const saved = browserKeys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...saved, ...unsaved.keys()])].filter((key) => key.startsWith(start));
}

function browserKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
