// A link to pass on: as a QR code, to copy, or to send.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { isLocalOnly } from "../links.js";
import { t } from "../texts.js";
import { openDialog } from "./dialog.js";

export function openShare(table, title, label, url, warning) {
  openDialog(title, () => [warning && h("p.warning", {}, warning), shareBox(table, label, url)]);
}

async function qrPicture(url) {
  return `data:image/svg+xml,${encodeURIComponent(await api.qrCode(url))}`;
}

export function shareBox(table, label, url) {
  const picture = table.lazily(url, () => qrPicture(url));
  const input = h("input.text.share-link", {
    readonly: true,
    value: url,
    "aria-label": label,
    onclick: select,
  });
  // Closing the phone's share sheet rejects the promise, and is no fault.
  const send = () => navigator.share({ url }).catch(() => {});
  return [
    isLocalOnly() && h("p.warning", {}, t("only_here", { host: location.hostname })),
    h("div.qr", {}, picture && h("img", { src: picture, alt: t("qr_code") })),
    h("p.centred.share-note", { role: "status" }, t("scan")),
    h(
      "div.row",
      {},
      input,
      button(".button", { onclick: copy }, t("copy")),
      navigator.share && button(".button", { onclick: send }, t("share")),
    ),
  ];
}

const inFront = (selector) => [...document.querySelectorAll(selector)].at(-1);

function select() {
  const input = inFront("input.share-link");
  input.focus();
  input.setSelectionRange(0, input.value.length);
}

/** Not navigator.clipboard, which browsers withhold on plain http in a home network. */
function copy() {
  select();
  const copied = document.execCommand("copy");
  inFront(".share-note").textContent = copied ? t("copied") : t("copy_by_hand");
}
