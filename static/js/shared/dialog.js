// Modal questions and messages, and the `data-closes` button of any dialog.
import { el } from "./dom.js";

document.addEventListener("click", ({ target }) => target.closest("[data-closes]")?.closest("dialog").close());

/**
 * Shows `body` (text or elements, form fields too) and resolves to whether it was confirmed.
 * With `danger`, the safe answer has the focus.
 */
export async function confirmDialog({ title, body, confirm, danger = false }) {
  const answer = await showDialog(title, body, [
    el("button", { type: "button", class: "button", autofocus: danger, "data-closes": true }, "Cancel"),
    el("button", { class: `button primary ${danger ? "danger" : ""}`, value: "confirmed" }, confirm),
  ]);
  return answer === "confirmed";
}

export function messageDialog({ title, body }) {
  return showDialog(title, body, el("button", { class: "button" }, "Close"));
}

function showDialog(title, body, actions) {
  const dialog = el(
    "dialog",
    { class: "dialog", "aria-label": title, closedby: "any" },
    el(
      "form",
      { method: "dialog", class: "stack" },
      el("h2", {}, title),
      typeof body === "string" ? el("p", { class: "muted" }, body) : body,
      el("div", { class: "dialog-actions" }, actions),
    ),
  );
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}
