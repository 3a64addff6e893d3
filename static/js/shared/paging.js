// Lists that grow as they are scrolled.
import { api } from "./api.js";
import { button, el, fill } from "./dom.js";
import { errorState, loadingState } from "./states.js";

/** Fills a list page by page, with its loading, empty and error states in a footer after it. */
export class Pager {
  #footer = el("div", { class: "pager" });
  #observer = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.more(), {
    rootMargin: "100% 0px",
  });
  #list;
  #run;

  constructor(list) {
    this.#list = list;
    list.after(this.#footer);
  }

  /**
   * Starts afresh; answers still owed to an earlier start are dropped.
   * `load(cursor)` resolves to { items, next }, `render(item)` makes an item's element,
   * `empty()` stands in when there are no items, and `onPage(items)` follows each page.
   */
  start({ load, render, empty, onPage }) {
    this.#run = { load, render, empty, onPage, cursor: undefined, loading: null };
    fill(this.#list);
    return this.more();
  }

  /** Resolves once the next page, if there is one, is in the list. */
  async more() {
    const run = this.#run;
    if (run.cursor === null) return;
    await (run.loading ??= this.#loadPage(run).finally(() => (run.loading = null)));
  }

  async #loadPage(run) {
    this.#observer.disconnect();
    fill(this.#footer, loadingState());
    const page = await run.load(run.cursor).catch((error) => ({ error }));
    if (run !== this.#run) return;
    if (page.error) {
      fill(this.#footer, errorState(page.error, () => this.more()));
      return;
    }
    run.cursor = page.next ?? null;
    this.#list.append(...page.items.map(run.render));
    if (run.cursor === null) {
      fill(this.#footer, !this.#list.children.length && run.empty());
    } else {
      fill(this.#footer, el("div", { class: "state" }, button("Load more", () => this.more())));
      this.#observer.observe(this.#footer);
    }
    run.onPage?.(page.items);
  }
}

/** The `load` of any route that takes `cursor` and answers { items, next }. */
export const pagesOf = (path, parameters) => (cursor) => api.get(path, { ...parameters, cursor });
