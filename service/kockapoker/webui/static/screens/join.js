// Taking a seat by an invite link.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { Problem } from "../http.js";
import { link } from "../links.js";
import { loadItem, saveItem, saveMembership } from "../storage.js";
import { explain, headline, show } from "../page.js";
import { clockNotice } from "../parts/clock.js";
import { errorLine, form, nameInput, invalidAttributes } from "../parts/fields.js";
import { practiceSwitch } from "../parts/practice.js";
import { gameNotices } from "../parts/game-notices.js";
import { t } from "../texts.js";
import { seatedList } from "./lobby.js";

const formErrors = new WeakMap();

export function drawJoin(client, invite) {
  const formError = formErrors.get(client);
  const submit = ({ name }) => {
    if (client.busy) return;
    saveItem("name", name);
    // The token is saved before it is sent. If the response is lost, a retry gets the same seat.
    saveMembership(client.id, { joining: { invite_code: invite, name, token: api.randomToken() } });
    finishJoining(client);
  };
  show(
    "join",
    { title: t("invited"), heading: headline(t("invited")) },
    form(
      ".card.stack",
      { submit },
      h(
        "label.question",
        {},
        t("your_name"),
        nameInput({
          name: "name",
          required: true,
          value: loadItem("name"),
          ...invalidAttributes(formError?.isOfName),
        }),
      ),
      errorLine(formError?.text),
      practiceSwitch(),
      clockNotice(client.game),
      gameNotices(client),
      button(".button.primary", { ...client.action("join"), type: "submit" }, t("join")),
      h("a.button", { href: link({ game: client.id }) }, t("just_watch")),
    ),
    h("section.card.stack", {}, seatedList(client)),
  );
}

/** Cancels a join that has had no response, so that it is not sent later without the player choosing it. */
export function cancelJoining({ id, membership: { joining } }) {
  if (joining) saveMembership(id, { joining: null, unconfirmedToken: joining.token });
}

export async function finishJoining(client) {
  const { joining } = client.membership;
  if (!joining) return;
  await client.runExclusive("join", async () => {
    try {
      const { seat, game } = await api.join(client.id, joining);
      saveMembership(client.id, {
        token: joining.token,
        seats: [seat],
        since: game.version,
        joining: null,
        joinedWith: joining.invite_code,
        refused: null,
      });
      await client.accept(game);
    } catch (error) {
      if (error instanceof Problem) saveMembership(client.id, { joining: null });
      formErrors.set(client, {
        text: explain(error),
        isOfName: error.code === "name_taken" || error.fields[0] === "name",
      });
    }
  });
}
