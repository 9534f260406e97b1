// Builds elements and updates the page in place. Strings only ever become text nodes, never markup.

const SVG_TAGS = new Set(["svg", "circle", "line", "polyline", "rect"]);
const HANDLERS = ["onclick", "onchange", "oninput", "onkeydown", "onsubmit"];
const DOUBLE_TAP_MS = 550; // Most systems allow 500 ms between the clicks of a double click.

/** Creates an element: h("p.note.wide", { id: "x" }, "text", child, [more]). False and null are skipped. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (HANDLERS.includes(name)) element[name] = value;
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  // An absent child becomes empty text, so that `patch` can still match its siblings by position.
  element.append(...children.flat(Infinity).map((child) => (child === false ? "" : (child ?? ""))));
  return element;
}

/** Creates a button. Unlike a disabled button, one that is `off` keeps the keyboard focus. */
export function button(classes, { off, onclick, ...attributes }, ...children) {
  const state = off ? { "aria-disabled": true } : { onclick };
  return h(`button${classes}`, { type: "button", ...state, ...attributes }, ...children);
}

export const screenReaderText = (text) => h("span.unseen", {}, text);

let doubleTapTimer;

/** Ignores taps briefly. Call it when the layout changes, so a double tap cannot hit something new. */
export function ignoreDoubleTap() {
  document.body.classList.add("shielded");
  clearTimeout(doubleTapTimer);
  doubleTapTimer = setTimeout(() => document.body.classList.remove("shielded"), DOUBLE_TAP_MS);
}

/** Updates `parent` to contain `nodes`. It reuses elements, which preserves focus and scroll position. */
export function patch(parent, nodes) {
  const olds = [...parent.childNodes];
  nodes.forEach((fresh, index) => {
    const old = olds[index];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key)
      old.replaceWith(fresh);
    else if (old instanceof Element) update(old, fresh);
    else if (old.data !== fresh.data) old.data = fresh.data;
  });
  for (const old of olds.slice(nodes.length)) old.remove();
}

function update(old, fresh) {
  for (const name of old.getAttributeNames()) {
    // The user decides whether a <details> is open.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  patch(old, [...fresh.childNodes]);
}
