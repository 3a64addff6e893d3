// What marking a picture means, wherever it is done.
import { byId } from "../shared/dom.js";
import { fileName, plural } from "../shared/format.js";
import { amend, visit } from "./navigation.js";
import { Search } from "./search.js";

let lastMark = null;

export const markName = (relevant) => (relevant ? "relevant" : "irrelevant");

/** Sets a mark, or takes it back if it is already so. With no query yet, a first example becomes it. */
export function toggleMark(picture, relevant) {
  const { search, listing } = visit;
  if (!search && !relevant) return;
  lastMark = { picture, relevant, listing };
  if (!search) return amend({ search: Search.with(picture) });
  const takeBack = search.markOf(picture.id) === relevant;
  search.mark([picture], takeBack ? undefined : relevant);
  announce(`${fileName(picture.path)} ${takeBack ? "unmarked" : `marked ${markName(relevant)}`}`);
}

/** Marks everything from the picture marked last to this one; by default, as that one was. */
export function markRange(picture, relevant) {
  const { search, listing } = visit;
  const pictures = listing.pictures;
  const anchor = lastMark?.listing === listing ? pictures.indexOf(lastMark.picture) : -1;
  if (!search || anchor < 0) return toggleMark(picture, relevant ?? true);
  relevant ??= lastMark.relevant;
  const ends = [anchor, pictures.indexOf(picture)];
  const range = pictures.slice(Math.min(...ends), Math.max(...ends) + 1);
  search.mark(range, relevant);
  lastMark = { picture, relevant, listing };
  announce(`${plural(range.length, "picture")} marked ${markName(relevant)}`);
}

function announce(message) {
  byId("announcer").textContent = message;
}
