// Modal dialogs. They take turns, so that one never replaces another. Escape and Back close the topmost one.

import { button, h, patch, ignoreDoubleTap } from "../dom.js";
import { showNoticesIn } from "../notices.js";
import { t } from "../texts.js";
import { catchBack, onBack } from "./back-button.js";

const stack = []; // These are on the screen, each nested in the one before.
const queue = [];

/** Closes the topmost dialog, and resolves its promise with `answer`. */
export const closeDialog = (answer) => stack.length > 0 && finish(stack.at(-1), answer);
export const closeAllDialogs = () => closeWhere(() => true);
export const closePassingDialogs = () => closeWhere(({ lasting }) => !lasting);

/** Returns a handler that closes the topmost dialog, and then calls `next`. */
export const closingFirst = (next) => () => {
  closeDialog();
  return next();
};

export function redrawDialogs() {
  closeWhere(({ until }) => until?.());
  stack.forEach(redraw);
}

/**
 * Opens a dialog once the others have closed. `draw` returns its content, and is called again whenever the
 * game is redrawn. The options are:
 *
 * - `nested` opens it at once, on top of the dialog that it belongs to.
 * - `lasting` keeps it open when the game starts or ends.
 * - `until` is a function that returns true when the dialog is no longer needed.
 */
export function openDialog(title, draw, options = {}) {
  return new Promise((resolve) => {
    if ([...stack, ...queue].some((other) => other.title === title)) return resolve();
    const entry = { title, draw, resolve, ...options };
    if (entry.nested || stack.length === 0) present(entry);
    else queue.push(entry);
  });
}

function present(entry) {
  entry.titleId = `dialog-title-${stack.length}`;
  entry.dialog = h("dialog.card", { "aria-labelledby": entry.titleId }, h("div.stack"));
  // Escape fires `cancel` at once. `close` comes later, possibly after the next key.
  entry.dialog.oncancel = entry.dialog.onclose = () => finish(entry);
  stack.push(entry);
  redraw(entry);
  document.body.append(entry.dialog);
  entry.dialog.showModal();
  showNoticesIn(entry.dialog);
  ignoreDoubleTap();
  catchBack();
}

function redraw({ title, titleId, draw, dialog }) {
  const cross = button(".tool", { "aria-label": t("close"), onclick: () => closeDialog() }, "✕");
  const top = h("div.dialog-top", {}, h("h2", { id: titleId }, title), cross);
  patch(dialog.firstChild, [...h("div", {}, top, draw()).childNodes]);
}

function finish(entry, answer) {
  const { dialog, resolve } = entry;
  const list = dialog ? stack : queue;
  list.splice(list.indexOf(entry), 1);
  resolve(answer);
  if (!dialog) return;
  showNoticesIn(stack.at(-1)?.dialog ?? document.body);
  dialog.onclose = null;
  dialog.close();
  dialog.remove();
  ignoreDoubleTap();
  // The delay lets a dialog that follows from this answer go first.
  setTimeout(() => stack.length === 0 && queue.length > 0 && present(queue.shift()));
}

function closeWhere(test) {
  for (const entry of [...stack, ...queue].reverse().filter(test)) finish(entry);
}

onBack(() => {
  if (stack.length === 0) return false;
  closeDialog();
  if (stack.length > 0) catchBack();
  return true;
});

export function confirm(title, about, yes, { no = t("cancel"), ...options } = {}) {
  const draw = () => [
    h("p", {}, about),
    button(".button.primary", { onclick: () => closeDialog(true) }, yes),
    button(".button", { onclick: () => closeDialog(false), autofocus: true }, no),
  ];
  return openDialog(title, draw, options);
}

/** Asks for one of `choices`, which are [answer, label] pairs. The first is the usual one. */
export function choose(title, about, choices, options) {
  const choice = ([answer, label], index) =>
    button(index ? ".button" : ".button.primary", { onclick: () => closeDialog(answer) }, label);
  return openDialog(title, () => [h("p", {}, about), choices.map(choice)], options);
}

/** Returns the label of the button that backs out of a box, when `count` boxes can be chosen. */
export const otherBoxLabel = (count) => (count > 1 ? t("other_box") : t("cancel"));

/** Asks whether a box should really get a 0. */
export function confirmZero(box, options) {
  const about = `${box.if_zero} ${t("zero_about", { box: box.label })}`;
  return confirm(t("zero_title"), about, t("zero_yes"), options);
}
