// Moving a seat to another device, and finding this device's seat in a rematch.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { Problem } from "../http.js";
import { fullLink } from "../links.js";
import { knownGames, placeIn, savePlace } from "../memory.js";
import { toast } from "../page.js";
import { listText, t } from "../texts.js";
import { closeDialog, confirm, openDialog } from "./dialog.js";
import { openShare } from "./share.js";

const MOST_TOKENS_TRIED = 3;

export async function offerSeat(table) {
  const { token, host, seatTokens = {} } = table.place;
  const own = table.mine.map(({ seat, name }) => ({ name, token: host ? seatTokens[seat] : token }));
  const choices = [
    ...own.filter((choice) => choice.token),
    ...(host ? [{ name: t("whole_table"), token }] : []),
  ];
  const choose = (choice) =>
    button(".button", { onclick: () => closeDialog(choice) }, h("bdi", {}, choice.name));
  const chosen = host ? await openDialog(t("move_seat"), () => choices.map(choose)) : choices[0];
  if (!chosen) return;
  const warning = host && chosen.token === token ? t("table_link_about") : t("seat_link_about", chosen);
  openShare(
    table,
    t("move_seat"),
    t("seat_link"),
    fullLink({ game: table.id, token: chosen.token }),
    warning,
  );
}

export async function takeSeat(table, token) {
  if (token === table.place.token) return;
  const rights = await rightsOf(table, token);
  if (!rights) return toast(t("seat_link_dead"));
  const names = (seats) => listText(seats.map((seat) => table.player(seat)?.name ?? seat));
  if (table.mine.length > 0 || table.place.host) {
    const about = t("swap_about", {
      old: names(table.mine.map(({ seat }) => seat)),
      names: names(rights.seats),
    });
    const warning = table.place.host && !rights.host ? ` ${t("swap_host")}` : "";
    if (!(await confirm(t("swap_title"), about + warning, t("swap_yes")))) return;
  }
  sitDown(table, { ...rights, seatTokens: {} });
  toast(t("seat_taken", { names: names(rights.seats) }));
}

/** Tokens keep their rights in a rematch, so a link to one needs to hold none. */
export async function findOwnSeat(table) {
  if (table.place.token || table.game.status === "waiting") return;
  const earlier = knownGames()
    .filter(({ names }) => table.game.players.every(({ name }) => names.includes(name)))
    .map(({ id }) => placeIn(id));
  const byToken = new Map(earlier.map((place) => [place.token, place]));
  for (const { token, seatTokens } of [...byToken.values()].slice(0, MOST_TOKENS_TRIED)) {
    const rights = await rightsOf(table, token);
    if (rights) return sitDown(table, { ...rights, seatTokens });
  }
}

async function rightsOf(table, token) {
  try {
    // What a link holds may be no header at all, and fetch would take that for a lost connection.
    if (!/^[\w.~-]+$/.test(token)) return null;
    const { seats, is_host: host } = await api.rights(table.id, token);
    return seats.length > 0 || host ? { token, seats, host } : null;
  } catch (error) {
    if (error instanceof Problem && error.code === "token_invalid") return null;
    throw error;
  }
}

function sitDown(table, place) {
  savePlace(table.id, { ...place, since: table.game.version, draft: null });
  table.redraw();
}
