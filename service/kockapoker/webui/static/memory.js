// What this device remembers, so that a reload loses nothing.

const PREFIX = "kockapoker:";
const unsaved = new Map(); // where the browser refuses storage, a game still works until the tab closes

export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * This device's place in a game. A watcher's has no token.
 *
 *   token, seats, host   what it may do        since     the game's version when it sat down
 *   invite               the host's code       joining   a join whose answer has not come yet
 *   draft                the unsent turn       summary   for the list on the start page
 *   seatTokens           the host's, by seat   told      the version up to which it has had the news
 *   leaving              it asked to leave
 */
export const placeIn = (id) => ({ seats: [], since: 0, ...recall(`game:${id}`) });

export function savePlace(id, changes) {
  remember(`game:${id}`, { ...placeIn(id), ...changes });
}

/** The games that this device has a part in, the latest first. */
export function knownGames() {
  const prefix = `${PREFIX}game:`;
  return storedKeys()
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length))
    .map((id) => ({ id, ...placeIn(id).summary }))
    .filter((game) => game.updated)
    .sort((a, b) => b.updated.localeCompare(a.updated));
}

/** Takes it off the start page. The token stays, for a link that leads back. */
export function hideGame(id) {
  if (placeIn(id).summary) savePlace(id, { summary: null });
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
