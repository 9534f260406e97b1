// One modal dialog at a time. The browser keeps the focus inside it, and Escape closes it.

import { button, h, shield } from "../dom.js";
import { t } from "../texts.js";

let close = () => {};

/** Closes the open dialog, whose promise then gives `answer`. */
export const closeDialog = (answer) => close(answer);

export function openDialog(title, ...content) {
  closeDialog();
  const cross = button(".tool", { "aria-label": t("close"), onclick: () => closeDialog() }, "✕");
  const top = h("div.dialog-top", {}, h("h2", { id: "dialog-title" }, title), cross);
  const dialog = h("dialog.card", { "aria-labelledby": "dialog-title" }, h("div.stack", {}, top, content));
  document.body.append(dialog);
  dialog.showModal();
  shield(dialog.firstChild);
  return new Promise((resolve) => {
    const finish = (answer) => {
      dialog.close();
      dialog.remove();
      resolve(answer);
    };
    dialog.onclose = () => finish();
    close = finish;
  });
}

export function confirm(title, about, yes, no = t("cancel")) {
  return openDialog(
    title,
    h("p", {}, about),
    button(".button.primary", { onclick: () => closeDialog(true) }, yes),
    button(".button", { onclick: () => closeDialog(false), autofocus: true }, no),
  );
}
