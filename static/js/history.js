// The History page: one's own feedback sessions, newest first.
import { byId, el } from "./shared/dom.js";
import { Pager, pagesOf } from "./shared/paging.js";
import { sessionCard } from "./shared/session-card.js";
import { emptyState } from "./shared/states.js";

new Pager(byId("sessions")).start({
  load: pagesOf("sessions", { limit: 20 }),
  render: (session) => sessionCard(session),
  empty: () =>
    emptyState({
      symbol: "clock",
      title: "Nothing here yet",
      detail: "A search is kept here from the moment you mark one of its results.",
      actions: el("a", { class: "button primary", href: "./" }, "Start a search"),
    }),
});
