// Modal dialogs. The browser keeps the focus inside the topmost one, and Escape closes it.

import { button, h, patch, ignoreDoubleTap } from "../dom.js";
import { showNoticesIn } from "../notices.js";
import { t } from "../texts.js";

const stack = [];

/** Closes the topmost dialog, and resolves its promise with `answer`. */
export const closeDialog = (answer) => stack.at(-1)?.finish(answer);
export const redrawDialogs = () => stack.forEach(({ redraw }) => redraw());

export function closeAllDialogs() {
  while (stack.length > 0) closeDialog();
}

/**
 * Opens a dialog. `draw` returns its content, and is called again whenever the game is redrawn. It replaces
 * any open dialogs, unless it is `nested`.
 */
export function openDialog(title, draw, { nested } = {}) {
  if (!nested) closeAllDialogs();
  const titleId = `dialog-title-${stack.length}`;
  const content = h("div.stack");
  const dialog = h("dialog.card", { "aria-labelledby": titleId }, content);
  const redraw = () => {
    const cross = button(".tool", { "aria-label": t("close"), onclick: () => closeDialog() }, "✕");
    const top = h("div.dialog-top", {}, h("h2", { id: titleId }, title), cross);
    patch(content, [...h("div", {}, top, draw()).childNodes]);
  };
  redraw();
  document.body.append(dialog);
  dialog.showModal();
  showNoticesIn(dialog);
  ignoreDoubleTap();
  return new Promise((resolve) => {
    const finish = (answer) => {
      stack.splice(stack.indexOf(entry), 1);
      showNoticesIn(stack.at(-1)?.dialog ?? document.body);
      dialog.onclose = null;
      dialog.close();
      dialog.remove();
      ignoreDoubleTap();
      resolve(answer);
    };
    const entry = { dialog, finish, redraw };
    dialog.onclose = () => finish();
    stack.push(entry);
  });
}

export function confirm(title, about, yes, { no = t("cancel"), nested } = {}) {
  const draw = () => [
    h("p", {}, about),
    button(".button.primary", { onclick: () => closeDialog(true) }, yes),
    button(".button", { onclick: () => closeDialog(false), autofocus: true }, no),
  ];
  return openDialog(title, draw, { nested });
}

/** Asks whether a box should really get a 0. */
export function confirmZero(box, options) {
  const about = `${box.if_zero} ${t("zero_about", { box: box.label })}`;
  return confirm(t("zero_title"), about, t("zero_yes"), { no: t("other_box"), ...options });
}
