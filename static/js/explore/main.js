// The Explore page: the latest clustering as mosaics or as a map, and the state of the next.
import { api } from "../shared/api.js";
import { confirmDialog } from "../shared/dialog.js";
import { button, byId, el, fill, icon, isAdmin } from "../shared/dom.js";
import { plural, timeAgo } from "../shared/format.js";
import { spinner } from "../shared/labels.js";
import { poll } from "../shared/poll.js";
import { emptyState, errorState, loadingState } from "../shared/states.js";
import { guarded } from "../shared/toast.js";
import { drawClusters } from "./clusters.js";
import { showMap } from "./map.js";

const BUSY_MS = 700;
const IDLE_MS = 15_000;
const MOST_CLUSTERS = 1000;

let clustering;
let drawnState;

fill(byId("state"), loadingState());
const refresh = poll(update, (error) => clustering ?? showState(error.message, errorState(error, refresh)));
addEventListener("hashchange", showView);
byId("again")?.addEventListener("click", guarded(askAndStart));

async function update() {
  const { items: runs } = await api.get("clusterings");
  const done = runs.find((run) => run.status === "done");
  if (done && (done.id !== clustering?.id || done.added_since !== clustering.added_since)) {
    clustering = await api.get(`clusterings/${done.id}`);
    drawClusters(clustering);
    showView();
  }
  const busy = runs.some((run) => ["queued", "running"].includes(run.status));
  const status = busy ? null : await api.get("status");
  const failure = isAdmin && runs[0]?.status === "failed" && runs[0].reason;
  const state = clustering ? notice(busy, failure, status) : beforeFirst(busy, failure, status);
  showState(state?.textContent, state);
  if (clustering) summarise();
  return busy ? BUSY_MS : IDLE_MS;
}

/** Only when it differs, so that the focus stays where it is. */
function showState(key, state) {
  if (drawnState !== (key ?? "")) fill(byId("state"), state);
  drawnState = key ?? "";
}

function showView() {
  if (!clustering) return;
  const [view, place] = location.hash.slice(1).split("=");
  const onMap = view === "map";
  byId("controls").hidden = false;
  byId("clusters").hidden = onMap;
  byId("map").hidden = !onMap;
  byId("to-clusters").ariaCurrent = onMap ? null : "page";
  byId("to-map").ariaCurrent = onMap ? "page" : null;
  if (onMap) showMap(clustering, place);
}

function summarise() {
  const sizes = clustering.clusters.map((cluster) => cluster.size).filter(Boolean);
  const pictures = plural(sizes.reduce((sum, size) => sum + size, 0), "picture");
  const added = clustering.added_since ? ` ${plural(clustering.added_since, "picture")} joined since.` : "";
  fill(byId("summary"), `${pictures} in ${plural(sizes.length, "cluster")}, made ${timeAgo(clustering.finished_at)}.${added}`);
}

function notice(busy, failure, status) {
  const line = (tone, sign, text) => el("p", { class: `notice ${tone}`, role: "status" }, sign, el("span", { class: "grow" }, text));
  if (busy) return line("accent", spinner(), "Clustering again. These clusters stay until that is done.");
  if (failure) return line("danger", icon("alert"), `The last clustering failed. ${failure}`);
  if (isAdmin && status.metric.version !== clustering.metric) {
    return line("", icon("info"), "Search now uses another metric. Cluster again to follow it.");
  }
}

function beforeFirst(busy, failure, status) {
  if (busy) return loadingState("Clustering. This takes seconds for thousands of pictures, and minutes for a million.");
  if (!status.images) {
    const actions = isAdmin && el("a", { class: "button primary", href: "./" }, "Add pictures");
    return emptyState({ title: "No pictures yet", detail: "Once there are some, they can be grouped and mapped here.", actions });
  }
  const actions = isAdmin
    ? [
        button(`Cluster ${plural(status.images, "picture")}`, guarded(() => start({})), { kind: "primary" }),
        button("Choose how many clusters", guarded(askAndStart)),
      ]
    : el("a", { class: "button", href: "./" }, "Browse the collection");
  if (failure) return emptyState({ symbol: "alert", tone: "danger", title: "The clustering failed", detail: failure, actions });
  const detail = "Clustering groups alike pictures, guided by the marks made in searches, and lays them all out on a map.";
  return emptyState({
    symbol: "map",
    title: "See the whole collection at a glance",
    detail: isAdmin ? detail : `${detail} An admin can start it.`,
    actions,
  });
}

async function askAndStart() {
  const count = el("input", { class: "input", type: "number", min: 1, max: MOST_CLUSTERS, placeholder: "Automatic", value: clustering?.k });
  const body = [
    el("label", { class: "field" }, el("span", {}, "Number of clusters"), count),
    clustering && el("p", { class: "muted" }, "Names pass to the new clusters that they fit. The others are kept."),
  ];
  if (await confirmDialog({ title: "Cluster the collection", body, confirm: "Start" })) {
    await start({ k: count.valueAsNumber || null });
  }
}

async function start(options) {
  await api.post("clusterings", options);
  await refresh();
}
