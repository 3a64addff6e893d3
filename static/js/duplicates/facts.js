// What is said about one copy.
import { el } from "../shared/dom.js";
import { formatNumber, plural } from "../shared/format.js";

function formatBytes(bytes) {
  const [unit, scale] = bytes < 1e6 ? ["kilobyte", 1e3] : ["megabyte", 1e6];
  const style = { style: "unit", unit, maximumSignificantDigits: 3 };
  return (bytes / scale).toLocaleString(document.documentElement.lang, style);
}

export const sizeOf = ({ width, height, file_size: bytes }) =>
  `${formatNumber(width)} × ${formatNumber(height)}${bytes ? ` · ${formatBytes(bytes)}` : ""}`;

export function placeList({ places, place_count: count }) {
  const item = ({ folder, path, external_id: id }) =>
    el(
      "li",
      { title: folder && `${folder}/${path}` },
      el("span", { class: "muted" }, folder ? `${folder.split(/[/\\]/).at(-1)}/` : "Uploaded as "),
      path,
      id && el("span", { class: "muted" }, ` (id ${id})`),
    );
  const hidden = count - places.length;
  return el(
    "ul",
    { class: "plain-list places" },
    places.map(item),
    hidden > 0 && el("li", { class: "muted" }, `and ${plural(hidden, "more place")}`),
  );
}
