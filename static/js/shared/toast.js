// Short messages at the foot of the window.
import { button, byId, el, icon } from "./dom.js";

const SYMBOLS = { good: "check", warning: "alert", danger: "alert" };
const toasts = byId("toasts");

/**
 * `tone` is good, warning or danger; `action` is { label, run }.
 * A toast leaves by itself unless it is `sticky`. Returns its element.
 */
export function toast(message, { tone, action, sticky = false } = {}) {
  const dismiss = () => element.remove();
  const act = () => {
    dismiss();
    action.run();
  };
  const element = el(
    "div",
    { class: `toast ${tone ?? ""}`, role: tone === "danger" && "alert" },
    tone && icon(SYMBOLS[tone]),
    el("span", {}, message),
    action && button(action.label, act, { kind: "small" }),
    button("Dismiss", dismiss, { kind: "quiet small icon-only", symbol: "close" }),
  );
  moveIntoReach();
  toasts.append(element);
  if (!sticky) setTimeout(dismiss, tone === "danger" || action ? 10_000 : 4_000);
  return element;
}

export const showError = (error) => toast(error.message, { tone: "danger" });

/** Wraps an event handler: its button is disabled while it runs, and a failure becomes a toast. */
export function guarded(handler) {
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    const control = event.submitter ?? event.currentTarget;
    control.disabled = true;
    try {
      await handler(event);
    } catch (error) {
      showError(error);
    } finally {
      control.disabled = false;
    }
  };
}

// A modal dialog covers everything outside it, and makes it inert.
function moveIntoReach() {
  const dialog = [...document.querySelectorAll("dialog:modal")].at(-1);
  const host = dialog ?? document.body;
  if (toasts.parentElement === host) return;
  host.append(toasts);
  dialog?.addEventListener("close", moveIntoReach, { once: true });
}
