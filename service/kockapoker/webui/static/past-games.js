// The games that this device has taken part in, as the start page lists them.

import * as api from "./api.js";
import { hasLapsed } from "./parts/rematch.js";
import { winnersOf } from "./parts/words.js";
import { membershipOf, saveMembership, storedKeys } from "./storage.js";

export const isOn = ({ status }) => status === "waiting" || status === "playing";

/** Returns the games' summaries, newest first. One that an earlier release stored has no `created`. */
export function knownGames() {
  return storedKeys("game:")
    .map((key) => key.replace("game:", ""))
    .map((id) => ({ id, ...membershipOf(id).summary }))
    .filter((game) => game.updated)
    .map((game) => ({ ...game, date: game.created ?? game.updated }))
    .sort((a, b) => b.date.localeCompare(a.date));
}

function summarize(game) {
  const { players } = game;
  return {
    names: players.map(({ name }) => name),
    totals: players.map(({ total }) => total),
    resigned: players.map(({ resigned }) => resigned),
    winners: winnersOf(game),
    status: game.status,
    lapsed: hasLapsed(game),
    created: game.created_at,
    updated: game.updated_at,
    real: game.dice_source === "physical",
    round: game.turn?.round,
  };
}

export function rememberGame({ id, game, rules, mine, membership }) {
  const summary = {
    ...summarize(game),
    watching: mine.length === 0 && !(membership.host && game.status === "waiting"),
    rules: rules.name,
    rounds: rules.categories.length,
  };
  if (JSON.stringify(summary) !== JSON.stringify(membership.summary)) saveMembership(id, { summary });
}

/** Fetches the games that may have gone on without this device, and calls `changed` for each that has. */
export async function refreshGames(changed) {
  for (const { id, updated, created } of knownGames().filter((game) => isOn(game) || !game.created)) {
    const game = await api.findGame(id);
    const { summary } = membershipOf(id);
    if (!summary || (created && game?.updated_at === updated)) continue;
    // A removed game is not asked for again.
    saveMembership(id, { summary: { ...summary, ...(game ? summarize(game) : { created: updated }) } });
    if (!game) forgetUnfinished(id);
    changed();
  }
}

/** Takes a game that the server has removed off the list, unless it has a result to keep. */
export function forgetUnfinished(id) {
  if (isOn(membershipOf(id).summary ?? {})) hideGame(id);
}

/** Takes a game off the list, and returns a function that puts it back. Its token is kept. */
export function hideGame(id) {
  const { summary } = membershipOf(id);
  if (summary) saveMembership(id, { summary: null });
  return () => saveMembership(id, { summary });
}

/** Returns { name, wins } for everybody who has beaten somebody, with the most wins first. */
export function winCounts() {
  const counts = new Map();
  for (const { names, winners = [] } of knownGames()) {
    for (const name of names.length > 1 ? winners : []) {
      const key = name.toLowerCase();
      counts.set(key, { name: counts.get(key)?.name ?? name, wins: (counts.get(key)?.wins ?? 0) + 1 });
    }
  }
  return [...counts.values()].sort((a, b) => b.wins - a.wins);
}
