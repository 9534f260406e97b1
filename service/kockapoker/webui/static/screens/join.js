// Taking a seat by an invite link.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { Problem } from "../http.js";
import { link } from "../links.js";
import { recall, remember, savePlace } from "../memory.js";
import { explain, headline, show } from "../page.js";
import { clockNotice } from "../parts/clock.js";
import { faultLine, form, nameInput, refused } from "../parts/fields.js";
import { practiceSwitch } from "../parts/practice.js";
import { t } from "../texts.js";
import { seatedList } from "./lobby.js";

const faults = new WeakMap();

export function drawJoin(table, invite) {
  const fault = faults.get(table);
  const submit = ({ name }) => {
    if (table.busy) return;
    remember("name", name);
    // Our own token, saved before it is sent: if the answer is lost, asking again gives the same seat.
    savePlace(table.id, { joining: { invite_code: invite, name, token: api.randomToken() } });
    finishJoining(table);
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
        nameInput({ name: "name", required: true, value: recall("name"), ...refused(fault?.isOfName) }),
      ),
      practiceSwitch(),
      clockNotice(table.game),
      faultLine(fault?.text),
      button(".button.primary", { ...table.action("join"), type: "submit" }, t("join")),
      h("a.button", { href: link({ game: table.id }) }, t("just_watch")),
    ),
    h("section.card.stack", {}, seatedList(table)),
  );
}

export async function finishJoining(table) {
  const { joining } = table.place;
  if (!joining) return;
  await table.alone("join", async () => {
    try {
      const { seat, game } = await api.join(table.id, joining);
      savePlace(table.id, {
        token: joining.token,
        seats: [seat],
        since: game.version,
        joining: null,
        leaving: false,
      });
      await table.accept(game);
    } catch (error) {
      if (error instanceof Problem) savePlace(table.id, { joining: null });
      faults.set(table, {
        text: explain(error),
        isOfName: error.code === "name_taken" || error.fields[0] === "name",
      });
    }
  });
}
