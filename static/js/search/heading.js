// Says what the grid shows, and what ranked it.
import { api } from "../shared/api.js";
import { button, byId, el, fill } from "../shared/dom.js";
import { fileName, formatNumber, plural } from "../shared/format.js";
import { badge, spinner } from "../shared/labels.js";
import { thumb } from "../shared/pictures.js";
import { filterParameters } from "./address.js";
import { on } from "./events.js";
import { go, openPicture, reload, visit } from "./navigation.js";
import { status } from "./status.js";
import { startCrop } from "./viewer.js";

const queryPicture = byId("query-picture");

function drawTitle() {
  const { search, browsing } = visit;
  const picture = browsing ? null : search.picture;
  byId("title").textContent = title();
  document.title = `${title()} · Lookalike`;
  fill(queryPicture, picture && thumb(picture));
  queryPicture.hidden = byId("crop-query").hidden = !picture;
  byId("add-examples").hidden = browsing;
  byId("heading").hidden = Boolean(visit.listing.failure);
  byId("add-pictures")?.toggleAttribute("hidden", Boolean(search));
}

function title() {
  const { search, browsing } = visit;
  if (browsing) return search ? "Pick examples" : "Collection";
  if (search.query.text) return `“${search.query.text}”`;
  return `Similar to ${search.query.image_id ? fileName(search.picture.path) : "your picture"}`;
}

function drawSubtitle() {
  if (!visit) return;
  const parts = fill(el("p"), visit.browsing ? aboutCollection() : aboutRanking(), indexing());
  // Redrawn at every poll, so left alone unless it differs: a button in it may have the focus.
  if (parts.textContent !== byId("subtitle").textContent) fill(byId("subtitle"), [...parts.childNodes]);
  byId("open-export").disabled = !visit.listing.pictures.length && !visit.search?.marks.size;
}

function aboutCollection() {
  const { listing, filter, find, search } = visit;
  const added = status.images - listing.collectionSize;
  let count = plural(status.images, "picture");
  if (find || Object.keys(filter).length) {
    count = `${formatNumber(listing.pictures.length)}${listing.complete ? "" : "+"} of ${count}`;
  }
  return [
    el("span", { class: "numeric" }, count),
    !search && listing.pictures.length > 0 && el("span", { class: "wide-only aside" }, "Click one to find others like it"),
    added > 0 && button(`Show ${formatNumber(added)} new`, reload, { kind: "link" }),
  ];
}

function aboutRanking() {
  const { metric, examples } = visit.listing;
  if (!metric) return null;
  const active = metric === status.metric.version;
  const marks = examples.relevant.length + examples.irrelevant.length;
  const learned = `learned metric ${metric}${active ? ` (${status.metric.learner})` : ""}`;
  const useActive = () => go({ metric: null }, { replace: true });
  const showNames = () => go({ search: null, browsing: true, find: visit.search.query.text });
  return [
    el("span", {}, `Ranked by ${metric === 1 ? "the untrained metric" : learned}`),
    marks > 0 && el("span", { class: "aside" }, `Refined by ${plural(marks, "mark")}`),
    visit.listing.inNames && button("Show names that match", showNames, { kind: "link" }),
    !active && button(`Use metric ${status.metric.version}`, useActive, { kind: "link" }),
  ];
}

function indexing() {
  if (!status.pending) return null;
  const label = `Indexing, ${formatNumber(status.pending)} to go`;
  return badge([spinner(), label], "numeric");
}

// Someone who types a file name while searching by content should still find the file.
async function lookInNames() {
  const { search, browsing, listing, filter } = visit;
  if (browsing || !search.query.text || "inNames" in listing) return;
  listing.inNames = false;
  const wanted = { ...filterParameters(filter), q: search.query.text, limit: 1 };
  listing.inNames = await api.get("images", wanted).then(({ items }) => items.length > 0, () => false);
  drawSubtitle();
}

queryPicture.addEventListener("click", () => openPicture("query"));
byId("crop-query").addEventListener("click", () => {
  openPicture("query");
  startCrop();
});
byId("add-examples").addEventListener("click", () => go({ browsing: true }));

on("visit", drawTitle);
on("visit", lookInNames);
on(["visit", "pictures", "status"], drawSubtitle);
