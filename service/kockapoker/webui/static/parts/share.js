// Sharing a link, as a QR code, by copying it, or through the phone's share sheet.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { isLocalOnly } from "../links.js";
import { toast } from "../notices.js";
import { t } from "../texts.js";
import { openDialog } from "./dialog.js";

export function openShare(client, title, label, url, warning) {
  openDialog(title, () => [warning && h("p.warning", {}, warning), shareBox(client, label, url)]);
}

async function qrPicture(url) {
  return `data:image/svg+xml,${encodeURIComponent(await api.qrCode(url))}`;
}

export function shareBox(client, label, url) {
  const picture = client.lazily(url, () => qrPicture(url));
  const input = h("input.text.share-link", {
    readonly: true,
    value: url,
    "aria-label": label,
    onclick: select,
  });
  // Closing the phone's share sheet rejects the promise, which is not an error.
  const send = () => navigator.share({ url }).catch(() => {});
  return [
    isLocalOnly() && h("p.warning", {}, t("only_here", { host: location.hostname })),
    h("div.qr", {}, picture && h("img", { src: picture, alt: t("qr_code") })),
    h("p.centred", {}, t("scan")),
    h(
      "div.row",
      {},
      input,
      button(".button", { onclick: copy }, t("copy")),
      navigator.share && button(".button", { onclick: send }, t("share")),
    ),
  ];
}

const topmost = (selector) => [...document.querySelectorAll(selector)].at(-1);

function select() {
  const input = topmost("input.share-link");
  input.focus();
  input.setSelectionRange(0, input.value.length);
}

/** Copies the link. Browsers don't offer navigator.clipboard over plain http on a home network. */
function copy() {
  select();
  const copied = document.execCommand("copy");
  toast(copied ? t("copied") : t("copy_by_hand"));
}
