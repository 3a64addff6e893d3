// Builds elements. Strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

export const isAdmin = document.body.dataset.role === "admin";

const present = (value) => value !== null && value !== undefined && value !== false;

/**
 * el("button", { class: "button", onclick: save, "--ratio": 1.5 }, icon("check"), "Save")
 *
 * `on…` adds a listener, `--…` sets a custom property, and anything else is an attribute.
 * Attributes and children that are null, undefined or false are left out (but `aria-…: false`
 * is written), and arrays of children are flattened.
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, value);
    else if (!present(value)) continue;
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replaces an element's children, by the rules of `el`. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

/** A symbol of static/icons.svg. */
export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `static/icons.svg#${name}` }));

/** `kind` holds the modifiers of .button; with "icon-only" the label is a name and a tooltip. */
export function button(label, onclick, { kind = "", symbol } = {}) {
  const attributes = { type: "button", class: `button ${kind}`, onclick };
  return kind.includes("icon-only")
    ? el("button", { ...attributes, "aria-label": label, title: label }, icon(symbol))
    : el("button", attributes, symbol && icon(symbol), label);
}
