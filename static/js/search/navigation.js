// Where the page is, kept in step with the browser's history.
import { api, queryString } from "../shared/api.js";
import { filterParameters, readAddress, readFilter, writeAddress } from "./address.js";
import { emit, on } from "./events.js";
import { collectionListing, failedListing, resultListing } from "./listing.js";
import { Search } from "./search.js";

const VISITS_KEPT = 40;
const START = { search: null, browsing: true, filter: {}, find: "", metric: null };

/**
 * One entry of the browser's history:
 *   search    the query and its marks, or null
 *   browsing  whether the grid shows the collection rather than results
 *   filter    the API's filter; `find` holds words to look for in names while browsing
 *   metric    a version to preview instead of the active one
 *   open      the id of the picture in the large view, "query", or null
 *   listing   the grid's pictures, and `scroll` how far down they were
 */
export let visit;

// Going back finds a visit here as it was left, with no request. Older ones are rebuilt from the URL.
const visits = new Map();
let latestRestore;

/** Moves on to a visit that differs from this one by `changes`. */
export function go(changes, { replace = false } = {}) {
  visit.scroll = scrollY;
  const fresh = { listing: null, open: null, overGrid: false, scroll: changes.listing ? scrollY : 0 };
  enter({ ...visit, ...fresh, key: replace ? visit.key : Math.random(), ...changes }, replace);
}

/** Changes the current visit, leaving its pictures as they are. */
export function amend(changes) {
  const { listing, open, overGrid } = visit;
  go({ listing, open, overGrid, ...changes }, { replace: true });
}

export const startSearch = (search) => go({ search, browsing: false, find: "" });

export const reload = () => go({ open: visit.open }, { replace: true });

/** Ranks again with the marks made so far. */
export function refine() {
  if (visit.search) go({ browsing: false, find: "" }, { replace: !visit.browsing });
}

export const openPicture = (open) => go({ open, listing: visit.listing, overGrid: true });

export function closePicture() {
  if (visit.overGrid) history.back();
  else amend({ open: null });
}

export async function followAddress() {
  if (visit) visit.scroll = scrollY;
  const { key = Math.random(), scroll = 0 } = history.state ?? {};
  const restore = (latestRestore = Symbol());
  const next = visits.get(key) ?? { ...(await visitAt(new URL(location))), key, scroll };
  if (restore === latestRestore) enter(next, true);
}

async function visitAt(url) {
  const { query, session: sessionId, ...place } = readAddress(url);
  if (!query && !sessionId) return { ...place, search: null, browsing: true };
  try {
    if (!sessionId) return { ...place, search: await Search.of(query) };
    const session = await api.get(`sessions/${encodeURIComponent(sessionId)}`);
    // The page's own URLs spell the filter out; a bare session's URL takes the one it was saved with.
    const filter = query ? place.filter : savedFilter(session);
    return { ...place, filter, search: await Search.resume(session) };
  } catch (error) {
    return { ...START, listing: failedListing(error) };
  }
}

function savedFilter({ filter }) {
  return readFilter(new URLSearchParams(queryString(filterParameters(filter ?? {}))));
}

function enter(next, replace) {
  latestRestore = null;
  visit = next;
  visit.listing ??= visit.browsing ? collectionListing(visit) : resultListing(visit);
  visits.delete(visit.key);
  visits.set(visit.key, visit);
  if (visits.size > VISITS_KEPT) visits.delete(visits.keys().next().value);
  writeHistory(replace);
  emit("visit");
}

function writeHistory(replace) {
  // A link that failed to open keeps its URL, so that a reload tries it again.
  const url = visit.listing.failure ? location.href : writeAddress(visit);
  history[replace ? "replaceState" : "pushState"]({ key: visit.key, scroll: visit.scroll }, "", url);
}

const isShowing = () => visit && history.state?.key === visit.key;

history.scrollRestoration = "manual";
addEventListener("popstate", followAddress);

addEventListener("scrollend", () => {
  if (isShowing()) history.replaceState({ key: visit.key, scroll: scrollY }, "");
});

on("session", () => isShowing() && writeHistory(true));

// Links to the collection, whole or filtered, need no page load.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const plain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);
  if (!visit || !plain || link?.origin !== location.origin || link.pathname !== location.pathname) return;
  const { query, session, filter } = readAddress(new URL(link.href));
  if (query || session) return;
  event.preventDefault();
  go({ ...START, filter });
});
