// Form fields, each with its label.

import { h } from "../dom.js";

export function toggle(label, attributes, about) {
  const words = h("span", {}, label, about && h("small", {}, about));
  return h("label.field", {}, words, h("input.switch", { type: "checkbox", role: "switch", ...attributes }));
}

/** Creates a labelled select. `options` are [value, text] pairs. */
export function select(label, name, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text);
  return h("label.field", {}, h("span", {}, label), h("select", { name }, options.map(option)));
}

export const numbers = (maximum) => Array.from({ length: maximum }, (_, index) => [index + 1, index + 1]);

export const nameInput = (attributes) =>
  h("input.text", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "words",
    spellcheck: "false",
    ...attributes,
  });

export const POINTS_INPUT = { inputmode: "numeric", pattern: "\\s*\\d+\\s*" };

export const errorLine = (text) => h("p.fault", { id: "fault", role: "alert" }, text);

/** Returns the attributes that link an invalid field to the error line. */
export const invalidAttributes = (isRefused) =>
  isRefused ? { "aria-invalid": true, "aria-describedby": "fault" } : {};

/** Creates a form that calls `submit` instead of leaving the page. */
export function form(classes, { submit, ...attributes }, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  };
  return h(`form${classes}`, { onsubmit, ...attributes }, ...children);
}
