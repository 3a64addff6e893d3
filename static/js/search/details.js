// What is known about a picture: its metadata, the places where it lies, and their fields.
import { queryString } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { fileName, formatDateTime, formatNumber } from "../shared/format.js";
import { badge } from "../shared/labels.js";
import { filterParameters } from "./address.js";

const fact = (name, value) => Boolean(value) && [el("dt", {}, name), el("dd", {}, value)];

const collectionLink = (filter, label) =>
  el("a", { href: `./${queryString(filterParameters(filter))}`, title: "Show all such pictures" }, label);

export function pictureDetails({ width, height, taken_at: takenAt, caption, places }) {
  const megapixels = (width * height) / 1e6;
  const size = `${formatNumber(width)} × ${formatNumber(height)}`;
  return [
    caption ? el("p", { class: "viewer-caption" }, caption) : null,
    el(
      "dl",
      { class: "facts" },
      fact("Size", megapixels < 1 ? size : `${size} (${megapixels.toFixed(1)} MP)`),
      fact("Taken", takenAt && formatDateTime(takenAt)),
    ),
    places.length > 1 && el("h3", {}, `In ${places.length} places`),
    places.map(place),
  ];
}

function place({ folder, path, online, external_id: externalId, fields }) {
  const subfolder = path.split("/").slice(0, -1).join("/");
  return el(
    "dl",
    { class: "facts" },
    fact("File", fileName(path)),
    fact("Folder", subfolder && collectionLink({ folder: subfolder }, subfolder)),
    fact("Source", [folder ?? "Upload", " ", !online && badge("Offline", "warning")]),
    fact("External id", externalId),
    Object.entries(fields).map(([name, value]) =>
      fact(name, value && collectionLink({ fields: { [name]: value } }, value)),
    ),
  );
}
