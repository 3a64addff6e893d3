// What stands in for content that is absent, on its way, or failed.
import { button, el, icon } from "./dom.js";
import { spinner } from "./labels.js";

export function emptyState({ symbol = "image", title, detail, actions, tone = "" }) {
  return el(
    "div",
    { class: `state ${tone}` },
    icon(symbol),
    el("h2", {}, title),
    detail && el("p", {}, detail),
    actions && el("div", { class: "row" }, actions),
  );
}

export function loadingState(label = "Loading…") {
  return el("div", { class: "state", role: "status" }, spinner(), el("p", {}, label));
}

export function errorState(error, retry) {
  const action =
    error.status === 401
      ? button("Sign in again", () => location.reload(), { symbol: "key" })
      : retry && button("Try again", retry, { symbol: "refresh" });
  const state = emptyState({
    symbol: "alert",
    tone: "danger",
    title: "That did not work",
    detail: error.message,
    actions: action,
  });
  state.role = "alert";
  return state;
}
