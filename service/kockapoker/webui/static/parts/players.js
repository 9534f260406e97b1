// The Players dialog: correcting a name, adding a latecomer, stopping early, and handing a seat back.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { loadItem, saveItem, saveMembership, storedKeys } from "../storage.js";
import { t } from "../texts.js";
import { handBack, isGuest, mayRecover } from "./absence.js";
import { closingFirst, openDialog } from "./dialog.js";
import { stopPlaying } from "./leaving.js";
import { avatar } from "./pictures.js";
import { prompt } from "./prompt.js";

export const MAX_SEATS = 20;

export function openPlayers(client) {
  openDialog(t("players"), () => [
    h(
      "ul.stack.seated",
      {},
      client.game.players.map((player) => playerRow(client, player)),
    ),
    client.game.turn && client.membership.host && addControl(client),
  ]);
}

function playerRow(client, player) {
  const action = (label, run, attributes) =>
    button(
      ".button.small",
      {
        ...attributes,
        ...client.action(
          "",
          closingFirst(() => run(client, player)),
        ),
      },
      label,
    );
  const isPlaying = client.game.turn && Object.values(player.sheet).includes(null);
  const isElsewhere = !client.membership.seats.includes(player.seat);
  const actions = [
    client.mine.includes(player) &&
      action(t("resign_yes"), stopPlaying, { "aria-label": t("resign", player) }),
    isElsewhere && mayRecover(client, player) && action(t("hand_back"), handBack),
  ].filter(Boolean);
  return h(
    "li",
    { "data-key": player.seat },
    h("div.row", {}, avatar(player), h("bdi.names.grow", {}, player.name), renameButton(client, player)),
    isPlaying && actions.length > 0 && h("div.seat-actions", {}, actions),
  );
}

export const mayRename = (client, player) => client.held.includes(player) && isGuest(client, player);

export function renameButton(client, player) {
  const attributes = {
    "aria-label": t("rename", player),
    ...client.action("", () => rename(client, player)),
  };
  return mayRename(client, player) && button(".tool", attributes, emoji("✏️", "✎"));
}

function rename(client, { seat, name: old }) {
  async function send(name) {
    if (name === old) return;
    await client.send("prompt", api.rename, { seat, name }, { seat });
    correctSavedName(old, name);
  }
  prompt(client, t("rename_title"), {
    label: t("name"),
    input: { value: old },
    yes: t("save"),
    send,
    nested: true,
  });
}

/** Corrects the names that the forms remember, so that a typo does not come back in the next game. */
function correctSavedName(old, name) {
  if (loadItem("name")?.trim() === old) saveItem("name", name);
  for (const key of storedKeys("setup:")) {
    const setup = loadItem(key);
    saveItem(key, { ...setup, names: setup.names.map((each) => (each === old ? name : each)) });
  }
}

function addControl(client) {
  const { visibility, players } = client.game;
  if (visibility === "public" || players.at(-1).seat >= MAX_SEATS) return null;
  if (!client.hostsEverybody) return h("p.quiet", {}, t("add_not_here"));
  return button(
    ".button.add",
    client.action(
      "",
      closingFirst(() => addPlayer(client)),
    ),
    "+ ",
    t("add_player"),
  );
}

function addPlayer(client) {
  async function add(seen, hostToken, name) {
    const { seat, token, game } = await api.addPlayer(seen, hostToken, name);
    const { seats, seatTokens } = client.membership;
    saveMembership(client.id, {
      seats: [...new Set([...seats, seat])],
      seatTokens: { ...seatTokens, [seat]: token },
    });
    return game;
  }
  const send = (name) => client.send("prompt", add, name);
  const more = () => h("p.quiet", {}, t("add_about"));
  prompt(client, t("add_player"), { label: t("name"), yes: t("add_yes"), send, more });
}
