// Puts each of the game's events into words.

import { listText, pointsText, t } from "../texts.js";

const TIMEOUTS_TO_RESIGN = 3;

/** Gives nothing only for a type that is newer than this page. */
export function wordsFor(table, event) {
  const name = nameAt(table, event);
  switch (event.type) {
    case "created":
      return t("news_created");
    case "joined":
      return t("news_joined", { name });
    case "left":
      return isOwn(table, event) ? t("news_you_left") : t("news_left", { name });
    case "started":
      return t("news_started", table.player(event.seats[0]));
    case "rolled":
      return t("news_rolled", { name, dice: event.dice.join(", ") });
    case "scored":
      return [t("news_scored", entry(table, event)), ...bonusesOf(table, event)].join(" ");
    case "corrected":
      return t("news_corrected", entry(table, event));
    case "undone":
      return t("news_undone", { name });
    case "timed_out":
      return [
        t("news_timed_out", { name }),
        ...(isLastWarning(table, event) ? [t("news_last_warning")] : []),
      ].join(" ");
    case "clock_changed":
      return event.turn_seconds ? t("news_clock", { seconds: event.turn_seconds }) : t("news_no_clock");
    case "resigned":
      if (event.reason === "timed_out") return t("news_dropped", { name });
      return event.reason === "erased" ? t("news_left", { name }) : t("news_resigned", { name });
    case "erased":
      return t("news_erased");
    case "finished":
      return t("news_finished");
    case "abandoned":
      return event.reason === "host" ? endedByHost(table) : t("news_no_humans");
    case "rematched":
      return [t("news_rematched"), leftOut(table)].filter(Boolean).join(" ");
  }
}

export function entry(table, { seat, category, points }) {
  return { name: table.player(seat).name, box: table.box(category).label, points: pointsText(points) };
}

/** What this turn has earned beside its box. */
export function bonusesOf(table, { seq, seat, bonuses }) {
  const before = table.events.slice(0, seq - 1).findLast((event) => event.seat === seat && event.bonuses);
  return table.rules.bonuses
    .map(({ id, label }) => ({ label, points: bonuses[id] - (before?.bonuses[id] ?? 0) }))
    .filter(({ points }) => points > 0)
    .map((bonus) => t("news_bonus", bonus));
}

export function leftOut(table) {
  const out = table.game.players.filter(({ seat, resigned }) => resigned || table.latest("erased", seat));
  return out.length > 0 && t("left_out", { names: listText(out.map(({ name }) => name)) });
}

/** In place of a resigned seat's total. */
export function resignedMark(table, seat) {
  const marks = { timed_out: t("timed_out_mark"), erased: t("left_mark") };
  return marks[table.latest("resigned", seat).reason] ?? t("resigned_mark");
}

export function levelOf({ bot }) {
  return { random: t("robot_random"), greedy: t("robot_greedy"), optimal: t("robot_optimal") }[bot];
}

/** Whether it befell a seat while this device held it. */
export function isOwn(table, { seq, seat }) {
  const { seats, since } = table.place;
  const wasFreed = table.events
    .slice(since, seq - 1)
    .some((event) => event.type === "left" && event.seat === seat);
  return seats.includes(seat) && seq > since && !wasFreed;
}

/** A freed seat may be somebody else's by now. */
function nameAt(table, { type, seq, seat }) {
  if (type !== "joined" && type !== "left") return table.player(seat)?.name;
  const seated = table.events
    .slice(0, seq)
    .flatMap((event) => event.players ?? (event.type === "joined" ? event : []));
  return seated.findLast((player) => player.seat === seat).name;
}

function isLastWarning(table, { seq, seat }) {
  const own = table.events.slice(0, seq).filter((event) => event.seat === seat);
  const late = new Set(own.filter(({ type }) => type === "timed_out").map(({ turn }) => turn));
  const inTime = own.findLast(({ type, turn }) => type === "scored" && !late.has(turn))?.turn ?? 0;
  return [...late].filter((turn) => turn > inTime).length === TIMEOUTS_TO_RESIGN - 1;
}

function endedByHost(table) {
  const host = table.events[0].players.find(({ bot }) => !bot);
  return host ? t("news_ended_by", host) : t("news_ended");
}
