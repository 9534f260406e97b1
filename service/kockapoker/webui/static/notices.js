// Messages that appear over any screen or dialog.

import { h } from "./dom.js";
import { t } from "./texts.js";

const TOAST_MS = 2500;
const MS_PER_LETTER = 50;
const HURRIED_MS_PER_LETTER = 10; // This applies while other toasts are waiting.

const notices = document.getElementById("notices");
const [connection, toasts, announcer] = ["connection", "toast", "announcer"].map((id) =>
  document.getElementById(id),
);
const queue = []; // The first of these is on the screen.
let timer;

/** Moves the notices into a modal dialog, or back. Anything outside it is hidden, also from screen readers. */
export const showNoticesIn = (parent) => parent.append(notices);

export function showConnection(connectionProblem) {
  const text = { lost: t("connection_lost"), busy: t("server_busy") }[connectionProblem] ?? "";
  if (connection.textContent !== text) connection.textContent = text;
}

/** Shows a short message once the earlier ones have been read. */
export function toast(text) {
  if (!queue.includes(text) && queue.push(text) === 1) showFirst();
}

/** Takes back a message that no longer applies, whether it is on the screen or waiting. */
export function withdrawToast(text) {
  const index = queue.indexOf(text);
  if (index >= 0) queue.splice(index, 1);
  if (index === 0) showFirst();
}

export function clearToasts() {
  queue.length = 0;
  showFirst();
}

function showFirst() {
  const [text] = queue;
  clearTimeout(timer);
  if (!text) return toasts.replaceChildren();
  toasts.replaceChildren(h("p", {}, text));
  timer = setTimeout(
    () => {
      const rest = queue.length > 1 ? 0 : text.length * (MS_PER_LETTER - HURRIED_MS_PER_LETTER);
      timer = setTimeout(withdrawToast, rest, text);
    },
    TOAST_MS + text.length * HURRIED_MS_PER_LETTER,
  );
}

/** Announces a text to screen readers only. */
export function announce(text) {
  announcer.replaceChildren(h("p", {}, text));
}
