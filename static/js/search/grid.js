// The grid of pictures: the collection, or a search's results.
import { button, byId, el, isAdmin } from "../shared/dom.js";
import { fileName } from "../shared/format.js";
import { Pager } from "../shared/paging.js";
import { pictureTile } from "../shared/pictures.js";
import { emptyState, errorState, loadingState } from "../shared/states.js";
import { emit, on } from "./events.js";
import { markName, markRange, toggleMark } from "./marking.js";
import { go, openPicture, reload, startSearch, visit } from "./navigation.js";
import { Search } from "./search.js";
import { status } from "./status.js";

// Up to this size, a collection that grows is redrawn unasked; beyond it, the heading offers to.
const SMALL_COLLECTION = 60;

export const grid = byId("grid");
const pager = new Pager(grid);
let drawn;

export const tileOf = (id) => grid.querySelector(`[data-id="${id}"]`);
export const pictureIn = (tile) => visit.listing.get(Number(tile.dataset.id));
export const loadMore = () => pager.more();

async function draw() {
  const { listing, search, browsing, filter, scroll } = visit;
  const searching = browsing ? "picking" : "marking";
  grid.dataset.mode = search ? searching : "looking";
  if (listing === drawn) return paintMarks();
  drawn = listing;
  const hadFocus = grid.contains(document.activeElement);
  await pager.start({
    load: (count) => listing.after(count),
    render: (picture) => paint(createTile(picture)),
    empty: nothingFound,
    onPage(pictures) {
      if (!browsing) search.recorder.noteShown(pictures, { metric: listing.metric, filter });
      emit("pictures");
    },
  });
  await scrollBackTo(scroll, listing);
  if (hadFocus) grid.querySelector("a")?.focus({ preventScroll: true });
}

async function scrollBackTo(top, listing) {
  const tooShort = () => top > 0 && document.documentElement.scrollHeight < top + innerHeight;
  for (let count = 0; listing === drawn && tooShort() && grid.children.length > count; ) {
    count = grid.children.length;
    await pager.more();
  }
  if (listing === drawn) scrollTo({ top });
}

function createTile(picture) {
  const action = (name, label, title) => {
    const attributes = { class: `tile-action ${name}`, "data-action": name, title };
    return el("button", { ...attributes, "aria-label": `${label}: ${fileName(picture.path)}` });
  };
  return pictureTile(
    picture,
    action("relevant", "Relevant", "More like this (Y)"),
    action("irrelevant", "Irrelevant", "Less like this (N)"),
    action("enlarge", "Large view", "Large view (Space)"),
    el("span", { class: "tile-name truncate", "aria-hidden": true }, fileName(picture.path)),
  );
}

function paint(tile) {
  const id = Number(tile.dataset.id);
  const relevant = visit.search?.markOf(id);
  let mark = relevant === undefined ? "" : markName(relevant);
  if (id === visit.search?.query.image_id) mark = "query";
  if (tile.dataset.mark !== mark) {
    tile.dataset.mark = mark;
    tile.querySelector(".relevant").ariaPressed = mark === "relevant";
    tile.querySelector(".irrelevant").ariaPressed = mark === "irrelevant";
  }
  return tile;
}

function paintMarks() {
  for (const tile of grid.children) paint(tile);
}

const isNarrowed = () => visit.find || Object.keys(visit.filter).length > 0;

function nothingFound() {
  if (visit.listing.failure) return brokenLink(visit.listing.failure);
  if (isNarrowed()) {
    return emptyState({
      symbol: "filter",
      title: "No pictures match",
      detail: visit.find
        ? `No file name, caption or field here contains “${visit.find}”.`
        : "Try fewer filters, or wider ones.",
      actions: [button("Clear filters", () => go({ filter: {}, find: "" })), visit.find !== "" && searchByContent()],
    });
  }
  if (!status.images) return loadingState("Reading the first pictures…");
  return emptyState({ title: "Nothing left to show", detail: "There are no other pictures to rank." });
}

function searchByContent() {
  if (!status.text_search) {
    return isAdmin && el("a", { class: "button", href: "admin" }, "Turn on search by content (siglip2)");
  }
  return button("Search by content", () => startSearch(new Search({ text: visit.find })), { kind: "primary" });
}

function brokenLink(error) {
  if (error.status === 0 || error.status >= 500) return errorState(error, () => location.reload());
  return emptyState({
    symbol: "link",
    title: "This search cannot be opened",
    detail: error.message,
    actions: el("a", { class: "button primary", href: "./" }, "Browse the collection"),
  });
}

grid.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const picture = pictureIn(control.closest(".tile"));
  const { action } = control.dataset;
  if (action === "enlarge") openPicture(picture.id);
  else if (event.shiftKey) markRange(picture, action && action === "relevant");
  else if (action) toggleMark(picture, action === "relevant");
  else choose(picture, event);
});

function choose(picture, { pointerType }) {
  if (visit.search && visit.browsing) toggleMark(picture, true);
  // A finger that misses a mark's button must not end the search.
  else if (visit.search && pointerType === "touch") openPicture(picture.id);
  else startSearch(Search.with(picture));
}

on("visit", draw);
on("marks", paintMarks);
on("status", () => {
  if (!visit?.browsing || visit.listing.failure || isNarrowed()) return;
  const size = visit.listing.collectionSize;
  if (size < SMALL_COLLECTION && status.images > size) reload();
});
