// Puts the game's events into words.

import { h } from "../dom.js";
import { announce, toast } from "../page.js";
import { pointsText, t } from "../texts.js";
import { avatar, diceRow } from "./pictures.js";

const MOST_TURNS_SHOWN = 3;
const EASY_TO_MISS = ["timed_out", "resigned", "undone", "rematched"];

/** Gives nothing for an event that needs no words, or whose type is newer than this page. */
export function newsOf(table, event) {
  const { name, bot } = table.player(event.seat) ?? event;
  switch (event.type) {
    case "joined":
      return t("news_joined", { name });
    case "rolled":
      return bot ? null : t("news_rolled", { name, dice: event.dice.join(", ") });
    case "scored":
      return t("news_scored", {
        name,
        box: table.box(event.category).label,
        points: pointsText(event.points),
      });
    case "timed_out":
      return t("news_timed_out", { name });
    case "resigned":
      return t("news_resigned", { name });
    case "undone":
      return t("news_undone", { name });
    case "rematched":
      return t("news_rematched");
  }
}

/** Reads out what has happened since the game was `before`, and shows what the screen would not. */
export function tellNews(table, before) {
  const events = table.events.slice(before.version);
  const words = (some) => some.map((event) => newsOf(table, event)).filter(Boolean);
  const shown = words(events.filter(({ type }) => EASY_TO_MISS.includes(type)));
  const spoken = words(events.filter(({ type }) => !EASY_TO_MISS.includes(type)));
  const { turn } = table.game;
  if (turn && turn.number !== before.turn?.number) spoken.push(t("turn_of", table.player(turn.seat)));
  if (shown.length) toast(shown.join(" "));
  if (spoken.length) announce(spoken.join(" "));
}

/** What the others threw and wrote since the present player's last turn: robots move too fast to see. */
export function latestTurns(table) {
  const count = Math.min(Math.max(table.game.players.length - 1, 1), MOST_TURNS_SHOWN);
  const line = ({ turn, seat, dice, category, points }) => {
    const player = table.player(seat);
    const box = h("span.latest-box", {}, table.box(category).label, " ", h("b", {}, `+${points}`));
    return h("li", { "data-key": turn }, avatar(player), h("bdi", {}, player.name), diceRow(dice), box);
  };
  return h("ol.latest", {}, table.written.slice(-count).map(line));
}
