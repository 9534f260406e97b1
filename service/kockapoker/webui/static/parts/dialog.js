// One modal dialog at a time. The browser keeps the focus inside it, and Escape closes it.

import { button, h, patch, ignoreDoubleTap } from "../dom.js";
import { t } from "../texts.js";

let open = null;

/** Closes the open dialog, and resolves its promise with `answer`. */
export const closeDialog = (answer) => open?.finish(answer);
export const redrawDialog = () => open?.redraw();

/** Opens a dialog. `draw` returns its content, and is called again whenever the game is redrawn. */
export function openDialog(title, draw) {
  closeDialog();
  const dialog = h("dialog.card", { "aria-labelledby": "dialog-title" });
  const redraw = () => {
    const cross = button(".tool", { "aria-label": t("close"), onclick: () => closeDialog() }, "✕");
    const top = h("div.dialog-top", {}, h("h2", { id: "dialog-title" }, title), cross);
    patch(dialog, [h("div.stack", {}, top, draw())]);
  };
  redraw();
  document.body.append(dialog);
  dialog.showModal();
  ignoreDoubleTap();
  return new Promise((resolve) => {
    const finish = (answer) => {
      open = dialog.onclose = null;
      dialog.close();
      dialog.remove();
      ignoreDoubleTap();
      resolve(answer);
    };
    dialog.onclose = () => finish();
    open = { finish, redraw };
  });
}

export function confirm(title, about, yes, no = t("cancel")) {
  return openDialog(title, () => [
    h("p", {}, about),
    button(".button.primary", { onclick: () => closeDialog(true) }, yes),
    button(".button", { onclick: () => closeDialog(false), autofocus: true }, no),
  ]);
}
