// Shortening names so that they can still be told apart.

import { h, screenReaderText } from "../dom.js";

const CONTEXT = 3; // A name that is cut in mid-word keeps this many letters before the one that differs.

const lettersOf = (name) => name.match(/\P{M}\p{M}*/gu);

/** Returns at most `limit` letters of a name. If another begins alike, it keeps the part that differs. */
function shorten(name, others, limit) {
  const letters = lettersOf(name);
  const cut = (some, room) =>
    some.length > room
      ? `${some
          .slice(0, room - 1)
          .join("")
          .trimEnd()}…`
      : some.join("");
  const sharedWith = (other) => [...letters, null].findIndex((letter, index) => letter !== other[index]);
  const shared = Math.max(0, ...others.map(lettersOf).map(sharedWith));
  if (letters.length <= limit || shared < limit - CONTEXT) return cut(letters, limit);
  const word = letters.findLastIndex((letter, index) => index < shared && /[\s-]/.test(letter)) + 1;
  const start = word > 0 && shared - word < limit - CONTEXT ? word : shared - CONTEXT;
  return `${letters[0]}…${cut(letters.slice(start), limit - 1)}`;
}

export function shortName({ game: { players } }, player, limit) {
  const short = ({ seat, name }) =>
    shorten(
      name,
      players.filter((other) => other.seat !== seat).map((other) => other.name),
      limit,
    );
  const text = short(player);
  if (text === player.name) return text;
  const isUnique = players.every((other) => other.seat === player.seat || short(other) !== text);
  return isUnique ? text : `${player.seat}. ${text}`;
}

/** Draws a name in about `limit` letters. A screen reader gets all of it. */
export function nameTag(client, player, limit) {
  const text = shortName(client, player, limit);
  if (text === player.name) return h("bdi", {}, text);
  return [h("bdi", { "aria-hidden": true, title: player.name }, text), screenReaderText(player.name)];
}
