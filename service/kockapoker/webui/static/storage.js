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
 * - `invite` is the invite code and `seatTokens` maps seats to tokens. Only the host has them.
 * - `joining` is a join request that has had no response yet. If it is cancelled, its token moves to
 *   `unconfirmedToken`, since the request may have arrived.
 * - `warned` says that the player knows that this browser does not save the seat.
 * - `accepted` says that the player wants this rematch, and `playsOn` that they play on after winning.
 * - `draft` is the part of the current turn that has not been sent.
 * - `summary` is for the list on the start page.
 * - `told` is the version up to which events have been reported to the player.
 */
export const membershipOf = (id) => ({ seats: [], since: 0, ...loadItem(`game:${id}`) });

export const isOnlyInMemory = (id) => unsaved.has(`game:${id}`);

export function saveMembership(id, changes) {
  saveItem(`game:${id}`, { ...membershipOf(id), ...changes });
}

/** Returns the games that this device takes part in, most recently updated first. */
export function knownGames() {
  const prefix = `${PREFIX}game:`;
  return [...new Set([...storedKeys(), ...[...unsaved.keys()].map((key) => PREFIX + key)])]
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length))
    .map((id) => ({ id, ...membershipOf(id).summary }))
    .filter((game) => game.updated)
    .sort((a, b) => b.updated.localeCompare(a.updated));
}

/** Removes a game from the start page. Its token is kept, in case a link leads back to it. */
export function hideGame(id) {
  if (membershipOf(id).summary) saveMembership(id, { summary: null });
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
