// The Duplicates page: three lists, chosen by the fragment of the address.
import { api } from "../shared/api.js";
import { button, byId, el } from "../shared/dom.js";
import { plural, timeAgo } from "../shared/format.js";
import { Pager, pagesOf } from "../shared/paging.js";
import { searchUrl, thumb } from "../shared/pictures.js";
import { emptyState } from "../shared/states.js";
import { guarded, toast } from "../shared/toast.js";
import { placeList, sizeOf } from "./facts.js";
import { groupCard } from "./group.js";
import { followSearch } from "./search.js";

const list = byId("list");
const pager = new Pager(list);
const linkedThumb = (picture) => el("a", { href: searchUrl(picture), title: picture.path }, thumb(picture));
let search;

const VIEWS = {
  "#copies": {
    note: "Choose a picture to compare it with the best copy. Files in your folders are never deleted.",
    load: pagesOf("duplicates"),
    render: (group) => groupCard(group, { onChange: refreshSearch, reload: show }),
    empty: () => emptyState({ symbol: "copy", ...whyNoCopies() }),
  },
  "#identical": {
    note: "The same file in several places counts as one picture already. To save space, delete the extra files yourself.",
    load: pagesOf("duplicates/identical"),
    render: identicalCard,
    empty: () => emptyState({ symbol: "check", title: "No file is here twice" }),
  },
  "#dismissed": {
    note: "No search puts these pictures together again, unless you undo the decision.",
    load: pagesOf("duplicates/dismissals"),
    render: dismissalCard,
    empty: () => emptyState({ symbol: "undo", title: "Nothing is kept apart" }),
  },
};

const currentView = () => (location.hash in VIEWS ? location.hash : "#copies");

function whyNoCopies() {
  if (search && search.status !== "idle") return { title: "Looking for copies", detail: "They show here as they are found." };
  if (search?.finished_at) return { title: "No copies to review", detail: "Pictures that are merely alike are left out." };
  const detail = search?.unchecked ? "Check the collection to find its copies." : "Add pictures first.";
  return { title: "No search yet", detail };
}

function identicalCard(copy) {
  const title = el("p", {}, el("strong", {}, plural(copy.place_count, "place")), ` · ${sizeOf(copy)}`);
  return el("li", { class: "card entry" }, linkedThumb(copy), el("div", { class: "grow" }, title, placeList(copy)));
}

function dismissalCard({ id, created_at: when, images, others }) {
  const undo = async () => {
    await api.delete(`duplicates/dismissals/${id}`);
    list.focus({ preventScroll: true });
    card.remove();
    if (!list.children.length) show();
    refreshSearch();
    toast("They are back among the copies.", { tone: "good" });
  };
  const card = el(
    "li",
    { class: "card entry" },
    el(
      "div",
      { class: "row grow" },
      images.map(linkedThumb),
      others.length > 0 && el("span", { class: "muted" }, "apart from"),
      others.map(linkedThumb),
      !images.length && !others.length && "Pictures that have left the collection",
    ),
    el("time", { class: "muted", datetime: when }, timeAgo(when)),
    button("Undo", guarded(undo), { kind: "small", symbol: "undo" }),
  );
  return card;
}

function show() {
  for (const link of byId("views").children) link.ariaCurrent = link.hash === currentView() ? "page" : null;
  byId("view-note").textContent = VIEWS[currentView()].note;
  return pager.start(VIEWS[currentView()]);
}

// The list is left alone under someone who is working through it.
const refreshSearch = followSearch((now, before) => {
  search = now;
  const hasMoved = now.status !== before?.status || now.groups > before.groups;
  if (!hasMoved || currentView() !== "#copies") return;
  if (!list.children.length) show();
  else if (before && now.status === "idle") {
    toast("The search has ended.", { sticky: true, action: { label: "Refresh the list", run: show } });
  }
});

addEventListener("hashchange", show);
show();
