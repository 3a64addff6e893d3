// The question before copies are removed. It says which files will be lost.
import { apiUrl } from "../shared/api.js";
import { confirmDialog } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { placeList } from "./facts.js";

export function confirmRemoval(copies, heir) {
  const uploads = copies.filter((copy) => copy.only_uploaded);
  const download = (copy) =>
    el("a", { href: apiUrl(`images/${copy.id}/original`), download: copy.path }, `Download ${copy.path}`);
  const body = el(
    "div",
    { class: "stack" },
    el("div", {}, copies.map(placeList)),
    el(
      "p",
      { class: "muted" },
      `A removed picture leaves search results. Its marks and fields pass to ${heir.path}.`,
      uploads.length < copies.length && " Files in your folders stay on disk, and are not indexed again.",
    ),
    uploads.length > 0 && [
      el(
        "p",
        { class: "notice danger" },
        uploads.length === 1
          ? `${uploads[0].path} was uploaded. Lookalike holds its only copy, which will be erased for good.`
          : `${uploads.length} of these were uploaded. Lookalike holds their only copies, which will be erased for good.`,
      ),
      uploads.map(download),
    ],
  );
  return confirmDialog({
    title: `Remove ${plural(copies.length, "picture")} from the collection?`,
    body,
    confirm: uploads.length ? "Remove and erase" : "Remove",
    danger: true,
  });
}
