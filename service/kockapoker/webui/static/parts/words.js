// Describes each of the game's events in words.

import { listText, pointsText, t } from "../texts.js";

const TIMEOUTS_TO_RESIGN = 3;

/** Returns an event's description, or undefined for a type that is newer than this page. */
export function describeEvent(client, event) {
  const name = nameAt(client, event);
  switch (event.type) {
    case "created":
      return t("news_created");
    case "joined":
      return t("news_joined", { name });
    case "left":
      if (isOwn(client, event)) return t("news_you_left");
      if (event.timed_out) return t("news_stopped_waiting", { name });
      return event.by_host ? t("news_removed", { name }) : t("news_left", { name });
    case "started":
      return [t("news_started", client.player(event.seats[0])), graceText(client)].filter(Boolean).join(" ");
    case "rolled":
      return t("news_rolled", { name, dice: event.dice.join(", ") });
    case "scored":
      return [t("news_scored", entry(client, event)), ...bonusesOf(client, event)].join(" ");
    case "corrected":
      return t("news_corrected", entry(client, event));
    case "undone":
      return t("news_undone", { name });
    case "timed_out":
      return [
        t("news_timed_out", { name }),
        ...(isLastWarning(client, event) ? [t("news_last_warning")] : []),
      ].join(" ");
    case "clock_changed":
      return event.turn_seconds ? t("news_clock", { seconds: event.turn_seconds }) : t("news_no_clock");
    case "resigned":
      if (event.reason === "timed_out") return t("news_dropped", { name });
      if (event.reason === "declined") return t("news_declined", { name });
      return event.reason === "erased" ? t("news_left", { name }) : t("news_resigned", { name });
    case "erased":
      return t("news_erased");
    case "renamed":
      return t("news_renamed", { name });
    case "seat_recovered":
      if (event.by_host) return t("news_recovered_by_host", { name });
      return t("news_recovered", { name, asker: client.player(event.by_seat)?.name ?? t("somebody") });
    case "updated":
      return t("news_updated");
    case "finished":
      if (event.forfeited) return t("news_forfeit", client.player(event.winners[0]));
      return client.latest("resigned") ? t("news_finished_by_some") : t("news_finished");
    case "abandoned":
      if (event.reason === "host") return t("news_ended");
      if (event.reason === "declined") return t("news_lapsed");
      return client.latest("started") ? t("news_no_humans") : t("news_no_match");
    case "rematched":
      return t("news_rematched");
  }
}

/** Returns the headline of a finished game, from the names of its players and of its winners. */
export function verdict(names, winners) {
  if (names.length === 1) return t("solo_result", { name: names[0] });
  return winners.length === 1 ? t("wins", { name: winners[0] }) : t("tie", { names: listText(winners) });
}

export const winnersOf = ({ players, winners }) =>
  players.filter(({ seat }) => winners.includes(seat)).map(({ name }) => name);

export function entry(client, { seat, category, points }) {
  return { name: client.player(seat).name, box: client.box(category).label, points: pointsText(points) };
}

/** Returns a text for each bonus that this turn earned. */
export function bonusesOf(client, { seq, seat, bonuses }) {
  const before = client.events.slice(0, seq - 1).findLast((event) => event.seat === seat && event.bonuses);
  return client.rules.bonuses
    .map(({ id, label }) => ({ label, points: bonuses[id] - (before?.bonuses[id] ?? 0) }))
    .filter(({ points }) => points > 0)
    .map((bonus) => t("news_bonus", bonus));
}

/** Returns the word that goes with a resigned seat's total. */
export function resignedMark(client, seat) {
  const marks = { timed_out: t("timed_out_mark"), erased: t("left_mark"), declined: t("declined_mark") };
  return marks[client.latest("resigned", seat).reason] ?? t("resigned_mark");
}

export function levelOf({ bot }) {
  return { random: t("robot_random"), greedy: t("robot_greedy"), optimal: t("robot_optimal") }[bot];
}

/** Returns whether the event concerns a seat that this device held at the time. */
export function isOwn(client, { seq, seat }) {
  const { seats, since } = client.membership;
  const wasFreed = client.events
    .slice(since, seq - 1)
    .some((event) => event.type === "left" && event.seat === seat);
  return seats.includes(seat) && seq > since && !wasFreed;
}

/** Returns the player's name at the time of the event, since a freed seat may have been taken again. */
function nameAt(client, { seq, seat }) {
  const wasFreed = client.events.slice(seq - 1).some((event) => event.type === "left" && event.seat === seat);
  if (!wasFreed) return client.player(seat)?.name;
  const seated = client.events
    .slice(0, seq)
    .flatMap((event) => event.players ?? (["joined", "renamed"].includes(event.type) ? event : []));
  return seated.findLast((player) => player.seat === seat).name;
}

function isLastWarning(client, { seq, seat }) {
  const own = client.events.slice(0, seq).filter((event) => event.seat === seat);
  const late = new Set(own.filter(({ type }) => type === "timed_out").map(({ turn }) => turn));
  const inTime = own.findLast(({ type, turn }) => type === "scored" && !late.has(turn))?.turn ?? 0;
  return [...late].filter((turn) => turn > inTime).length === TIMEOUTS_TO_RESIGN - 1;
}

function graceText({ events: [{ grace_seconds: seconds, turn_seconds: hasClock }] }) {
  return seconds > 0 && hasClock && t("news_grace", { seconds });
}
