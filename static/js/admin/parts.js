// The pieces that the sections are made of.
import { button, el, icon } from "../shared/dom.js";
import { spinner } from "../shared/labels.js";
import { changing } from "./live.js";

/** Short facts on one line. Those that are false are left out. */
export const facts = (...parts) =>
  el("p", { class: "muted small" }, parts.filter(Boolean).map((part, at) => [at > 0 && " · ", part]));

/** With no tone, it shows a spinner. */
export function notice(tone, ...text) {
  const symbol = tone ? icon(tone === "good" ? "check" : "alert") : spinner();
  return el("p", { class: `notice ${tone ?? ""}` }, symbol, el("span", {}, text));
}

/** A labelled bar. With no fraction, it only shows that something is going on. */
export const meter = (label, fraction, amount) =>
  el(
    "div",
    { class: "meter" },
    el("span", {}, label),
    el("span", { class: "muted numeric" }, amount),
    el("progress", { "aria-label": label, value: fraction }),
  );

/** A row of a <ul class="items">. */
export const item = ({ name, badges, details, controls }) =>
  el(
    "li",
    {},
    el("div", {}, el("p", { class: "row" }, el("strong", {}, name), badges), details),
    controls && el("div", { class: "row" }, controls),
  );

/** A button that changes `subject` on the server. */
export function action(label, subject, handler, kind = "") {
  const control = button(label, changing(handler), { kind: `small ${kind}` });
  control.ariaLabel = `${label}: ${subject}`;
  return control;
}
