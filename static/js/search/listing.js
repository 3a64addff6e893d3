// The pictures that a grid shows, fetched page by page and remembered.
import { api } from "../shared/api.js";
import { filterParameters } from "./address.js";
import { status } from "./status.js";

const PAGE_SIZE = 60;
const LARGEST_PAGE = 1000;

/** Ids deleted since the page loaded, which remembered listings must not bring back. */
export const deleted = new Set();

const stillThere = (pictures) => pictures.filter(({ id }) => !deleted.has(id));

class Listing {
  /** How large the collection was, to tell when it has grown. */
  collectionSize = status.images;
  #received = new Map();
  #fetchPage;
  #cursor;
  #fetching;

  /** `fetchPage(cursor, limit)` resolves to { items, next }. */
  constructor(fetchPage) {
    this.#fetchPage = fetchPage;
  }

  get pictures() {
    return stillThere([...this.#received.values()]);
  }

  get complete() {
    return this.#cursor === null;
  }

  get(id) {
    return this.#received.get(id);
  }

  /** What lies beyond the first `count` pictures received, in the shape that a Pager loads. */
  async after(count = 0) {
    if (count === this.#received.size && !this.complete) {
      await (this.#fetching ??= this.#fetchMore().finally(() => (this.#fetching = null)));
    }
    const items = stillThere([...this.#received.values()].slice(count));
    return { items, next: this.complete ? null : this.#received.size };
  }

  /** The first `count` ids, fetching those that the grid has not come to. */
  async firstIds(count) {
    const ids = new Set(this.pictures.map(({ id }) => id));
    for (let cursor = this.#cursor; ids.size < count && cursor !== null; ) {
      const page = await this.#fetchPage(cursor, Math.min(count - ids.size, LARGEST_PAGE));
      for (const { id } of page.items) ids.add(id);
      cursor = page.next;
    }
    return [...ids].slice(0, count);
  }

  async #fetchMore() {
    const page = await this.#fetchPage(this.#cursor, PAGE_SIZE);
    // By id, because a ranking that shifts while pictures are indexed can repeat one.
    for (const picture of page.items) this.#received.set(picture.id, picture);
    this.#cursor = page.next;
  }
}

export function collectionListing({ filter, find }) {
  const parameters = { ...filterParameters(filter), q: find };
  return new Listing((cursor, limit) => api.get("images", { ...parameters, cursor, limit }));
}

/** One ranking: its later pages use the marks and the metric of its first. */
export function resultListing({ search, filter, metric }) {
  const examples = search.examples;
  const listing = new Listing(async (earlier = [], limit) => {
    const alive = (ids) => ids.filter((id) => !deleted.has(id));
    const answer = await api.post("search", {
      ...search.query,
      relevant: alive(examples.relevant),
      irrelevant: alive(examples.irrelevant),
      filter,
      limit,
      offset: stillThere(earlier).length,
      metric: listing.metric ?? metric,
    });
    listing.metric = answer.metric;
    const items = answer.results;
    return { items, next: items.length < limit ? null : [...earlier, ...items] };
  });
  return Object.assign(listing, { examples });
}

/** Stands for a link that could not be opened. */
export function failedListing(failure) {
  return Object.assign(new Listing(async () => ({ items: [], next: null })), { failure });
}
