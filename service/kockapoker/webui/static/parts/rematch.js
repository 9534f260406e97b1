// Playing again: offering a rematch, and accepting or declining one.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { pause, Problem } from "../http.js";
import { link } from "../links.js";
import { hostGame } from "../new-game.js";
import { membershipOf, saveMembership } from "../storage.js";
import { listText, t } from "../texts.js";
import { choose, confirm } from "./dialog.js";

const REFRESH_MS = 5000;

// A game and its rematches form a series. `last` is its latest finished game, and `next` is the rematch of
// that, which is being played or was abandoned.
const series = new WeakMap();
const asked = new WeakSet();

const hasEmptySheet = ({ sheet }) => Object.values(sheet).every((points) => points === null);
const hasDeclined = (player) => player.resigned && hasEmptySheet(player);
const namesOf = (players) => players.map(({ name }) => name);

/** Returns whether this is a rematch that ended because somebody did not take it up. */
export function hasLapsed(game) {
  if (!game?.rematch_of || game.status !== "abandoned") return false;
  const played = game.players.filter((player) => !player.bot && !hasEmptySheet(player));
  return game.players.some(hasDeclined) && played.length < 2;
}

/** Returns the id of the other game that this one leads to, if it is over. */
const linkedId = (game) => ({ finished: game.rematch_id, abandoned: game.rematch_of })[game.status];

async function refreshSeries(client) {
  const { game } = client;
  const from = series.get(client)?.last?.id ?? (game.status === "finished" ? game.id : game.rematch_of);
  let [last, next] = [null, from === game.id ? game : from && (await api.findGame(from))];
  while (next?.status === "finished")
    [last, next] = [next, next.rematch_id && (await api.findGame(next.rematch_id))];
  series.set(client, { last, next });
  client.redraw();
  return { last, next };
}

/** Keeps the series up to date, since this game's events do not tell what happens in the later ones. */
export async function followSeries(client) {
  for (;;) {
    await pause(REFRESH_MS);
    const { last, next } = series.get(client) ?? {};
    if (!linkedId(client.game) || !(next?.status === "playing" || (last && last.id !== client.id))) continue;
    await refreshSeries(client).catch((error) => error instanceof Problem || Promise.reject(error));
  }
}

function seriesOf(client) {
  const { game } = client;
  if (!linkedId(game)) return { last: game.status === "finished" ? game : null };
  return client.lazily(`series ${linkedId(game)}`, () => refreshSeries(client)) && series.get(client);
}

/** Returns this device's players in another game of the series, where seats keep their numbers. */
const ownIn = (client, { players }) =>
  players.filter(({ seat }) => client.held.some((own) => own.seat === seat));

function isUnanswered(game, own) {
  const isOffer = game.rematch_of && game.turn && !membershipOf(game.id).accepted;
  return Boolean(isOffer) && own.length > 0 && own.every(hasEmptySheet);
}

/** Returns the players whom the server leaves out of a rematch of this game. */
function leftOut({ players }) {
  const stayed = players.filter(({ bot, resigned }) => !bot && !resigned);
  return stayed.length > 1 ? players.filter(({ resigned }) => resigned) : [];
}

/** Returns whether it takes a new game to play with the same people, and this device can start one. */
function needsNewGame(client, last) {
  if (!client.hostsEverybody || !client.latest("started")) return false;
  const seated = last?.players.filter((player) => !leftOut(last).includes(player)) ?? [];
  return String(namesOf(seated)) !== String(namesOf(client.game.players));
}

const stillIn = (client, game) => ownIn(client, game).filter(({ resigned }) => !resigned);

/** Draws the question for a player who has been offered a rematch. */
export function rematchOffer(client) {
  const next = seriesOf(client)?.next;
  const own = next ? stillIn(client, next) : [];
  if (!next || !isUnanswered(next, own)) return null;
  const accept = () => enter(client, next);
  const refuse = () => decline(client, next, own).then(() => refreshSeries(client));
  return h(
    "section.card.stack",
    {},
    h("h2.centred", {}, t("rematch_question")),
    button(".button.primary", client.action("rematch", accept), t("rematch_yes")),
    button(".button", client.action("decline", refuse), t("rematch_no")),
  );
}

/** Draws the results' part about playing again, unless an offer awaits an answer. */
export function rematchControls(client) {
  const known = seriesOf(client);
  if (!known) return null;
  const { last, next } = known;
  const primary = (label, onclick) => button(".button.primary", client.action("rematch", onclick), label);
  if (next?.status === "playing") {
    const own = stillIn(client, next);
    const label = own.length > 0 ? t("rematch_join") : t("rematch_watch");
    return !isUnanswered(next, own) && primary(label, () => enter(client, next));
  }
  const takesPart =
    last?.allow_rematch && ownIn(client, last).some((player) => !leftOut(last).includes(player));
  const mayAsk = takesPart || (last && client.membership.host) || needsNewGame(client, last);
  return [
    hasLapsed(next) && last.id === client.id && h("p.quiet", {}, t("news_lapsed")),
    mayAsk && primary(t("rematch_yes"), () => playAgain(client, last)),
  ];
}

async function playAgain(client, last) {
  const { game, membership } = client;
  const firstSeat = client.latest("started").seats[1]; // The next player begins.
  if (needsNewGame(client, last)) {
    const { ruleset, house_rules, dice_source, turn_seconds, adjustable_clock } = game;
    const players = game.players.map(({ name, bot }) => (bot ? { name, bot } : name));
    const body = { players, ruleset, house_rules, dice_source, turn_seconds, adjustable_clock };
    return client.runExclusive("rematch", async () => location.assign(link({ game: await hostGame(body) })));
  }
  const warnings = [
    client.hasRealDice && !game.rematch_id && last.id === game.id && t("rematch_ends_undo"),
    leftOut(last).length > 0 && t("left_out", { names: listText(namesOf(leftOut(last))) }),
  ].filter(Boolean);
  if (warnings.length > 0 && !(await confirm(t("rematch_title"), warnings.join(" "), t("rematch_yes"))))
    return;
  await client.runExclusive("rematch", async () =>
    enter(client, await api.rematch(last, membership.token, { first_seat: firstSeat })),
  );
}

function enter(client, rematch) {
  const { token, host, seatTokens, recovered } = client.membership;
  const isSeated = (number) => ownIn(client, rematch).some(({ seat }) => seat === number);
  const [seats, borrowed] = [
    client.membership.seats.filter(isSeated),
    client.membership.borrowed.filter(isSeated),
  ];
  // Tokens keep their rights in a rematch.
  if ((host || seats.length > 0) && !membershipOf(rematch.id).token)
    saveMembership(rematch.id, { token, host, seats, seatTokens, recovered, borrowed });
  saveMembership(rematch.id, { accepted: true });
  location.assign(link({ game: rematch.id }));
}

function decline(client, rematch, own) {
  return client.runExclusive("decline", async () => {
    for (const { seat } of own) {
      const { turn } = await api.resign(rematch, client.tokenFor(seat), seat);
      if (!turn) return;
    }
  });
}

/** Asks a player who has opened a rematch, and has not accepted it yet, whether to play. */
export async function askToPlay(client) {
  if (!isUnanswered(client.game, client.mine) || asked.has(client)) return;
  asked.add(client);
  const choices = [
    [true, t("rematch_yes")],
    [false, t("rematch_no")],
  ];
  const until = () => !isUnanswered(client.game, client.mine);
  const plays = await choose(t("rematch"), t("rematch_question"), choices, { until });
  if (plays) saveMembership(client.id, { accepted: true });
  if (plays === false) await decline(client, client.game, client.mine);
}
