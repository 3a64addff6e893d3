// Modal questions.
import { el } from "./dom.js";

/**
 * Shows `body` (text or elements, form fields too) and resolves to whether it was confirmed.
 * With `danger`, the safe answer has the focus.
 */
export function confirmDialog({ title, body, confirm, danger = false }) {
  const { promise, resolve } = Promise.withResolvers();
  const cancel = { type: "button", class: "button", autofocus: danger, onclick: () => dialog.close() };
  const submit = { class: `button primary ${danger ? "danger" : ""}`, value: "confirmed" };
  const dialog = el(
    "dialog",
    { class: "dialog", "aria-label": title, closedby: "any" },
    el(
      "form",
      { method: "dialog", class: "stack" },
      el("h2", {}, title),
      typeof body === "string" ? el("p", { class: "muted" }, body) : body,
      el("div", { class: "dialog-actions" }, el("button", cancel, "Cancel"), el("button", submit, confirm)),
    ),
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "confirmed");
  });
  document.body.appendChild(dialog).showModal();
  return promise;
}
