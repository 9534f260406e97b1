// Messages that appear over any screen or dialog.

import { h } from "./dom.js";
import { t } from "./texts.js";

const TOAST_MS = 2500;
const MS_PER_LETTER = 50;
const HURRIED_MS_PER_LETTER = 10; // This applies while other toasts are waiting.

const notices = document.getElementById("notices");
const [connection, toasts, announcer] = ["connection", "toast", "announcer"].map((id) => document.getElementById(id));
const queue = []; // The first of these is on the screen.

/** Moves the notices into a modal dialog, or back. Anything outside it is hidden, also from screen readers. */
export const showNoticesIn = (parent) => parent.append(notices);

export function showConnection(connectionProblem) {
  const text = { lost: t("connection_lost"), busy: t("server_busy") }[connectionProblem] ?? "";
  if (connection.textContent !== text) connection.textContent = text;
}

/** Shows a short message once the earlier ones have been read. */
export function toast(text) {
  if (!queue.includes(text) && queue.push(text) === 1) showQueue();
}

async function showQueue() {
  while (queue.length > 0) {
    const [current] = queue;
    toasts.replaceChildren(h("p", {}, current));
    await sleep(TOAST_MS + current.length * HURRIED_MS_PER_LETTER);
    if (queue.length === 1) await sleep(current.length * (MS_PER_LETTER - HURRIED_MS_PER_LETTER));
    queue.shift();
  }
  toasts.replaceChildren();
}

/** Announces a text to screen readers only. */
export function announce(text) {
  announcer.replaceChildren(h("p", {}, text));
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
