// Pictures as the API lists them: { id, path, width, height, thumbnail_url }.
import { el } from "./dom.js";
import { fileName } from "./format.js";
import { clamp } from "./geometry.js";

// Slivers and panoramas are letterboxed, so that they leave room for controls and neighbours.
const ratio = ({ width, height }) => clamp(width / height, 0.55, 2.6).toFixed(4);

const source = (picture) => ({ loading: "lazy", src: picture.thumbnail_url, alt: fileName(picture.path) });

export const searchUrl = (picture) => `./?image=${picture.id}`;

/** An item of a <ul class="picture-grid">: a link that searches with the picture, then `extras`. */
export function pictureTile(picture, ...extras) {
  return el(
    "li",
    { class: "tile", "data-id": picture.id, "--ratio": ratio(picture) },
    el("a", { class: "tile-picture", href: searchUrl(picture) }, el("img", source(picture))),
    extras,
  );
}

/** A small picture of fixed height. `kind` may be "relevant" or "irrelevant". */
export function thumb(picture, kind = "") {
  return el("img", { class: `thumb ${kind}`, "--ratio": ratio(picture), ...source(picture) });
}
