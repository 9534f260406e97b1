// A dialog with one field, whose value the server may refuse.

import { button, h } from "../dom.js";
import { explain } from "../page.js";
import { closeDialog, openDialog, redrawDialogs } from "./dialog.js";
import { errorLine, form, invalidAttributes, nameInput } from "./fields.js";

/**
 * Asks for a value, and closes once `send` has accepted it. `input` has the field's attributes. `more` draws
 * further controls, and gets a function that submits a value. The other options are the dialog's.
 */
export function prompt(client, title, { label, input, yes, send, more, ...options }) {
  let [formError, isOpen] = ["", true];

  async function submit({ value }) {
    if (client.busy) return;
    try {
      await send(value.trim());
      if (isOpen) closeDialog();
    } catch (error) {
      formError = explain(error);
      redrawDialogs();
      document.querySelector("dialog [aria-invalid]")?.focus();
    }
  }

  const field = () =>
    nameInput({ name: "value", required: true, autofocus: true, ...input, ...invalidAttributes(formError) });
  const draw = () =>
    form(
      ".stack",
      { submit },
      h("label.question", {}, label, field()),
      errorLine(formError),
      button(".button.primary", { ...client.action("prompt"), type: "submit" }, yes),
      more?.((value) => submit({ value })),
    );
  return openDialog(title, draw, options).then(() => (isOpen = false));
}
