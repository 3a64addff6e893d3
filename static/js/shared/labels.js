// Small things that stand in a line of text.
import { el } from "./dom.js";
import { formatDateTime, timeAgo } from "./format.js";

export const badge = (label, tone = "") => el("span", { class: `badge ${tone}` }, label);

export const when = (iso) => el("time", { datetime: iso, title: formatDateTime(iso) }, timeAgo(iso));

export const spinner = () => el("span", { class: "spinner" });
