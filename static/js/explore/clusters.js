// Clusters as mosaics, which open in the search page and which an admin can name.
import { api } from "../shared/api.js";
import { confirmDialog } from "../shared/dialog.js";
import { button, byId, el, fill, icon, isAdmin } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { showError } from "../shared/toast.js";

export const clusterTitle = (cluster) => cluster.name ?? `Cluster ${cluster.id}`;

export const clusterUrl = (cluster) => `./?cluster=${cluster.id}`;

export function drawClusters({ clusters, named_earlier: earlier }) {
  const list = (items, isCurrent) =>
    el("ul", { class: "plain-list cluster-list" }, items.map((cluster) => card(cluster, isCurrent)));
  const left = earlier.filter((cluster) => cluster.size);
  fill(
    byId("clusters"),
    list(clusters.filter((cluster) => cluster.size), true),
    left.length > 0 && [
      el("h2", {}, "Named earlier"),
      el("p", { class: "muted" }, "These names fit none of the new clusters, so they keep the pictures they had."),
      list(left, false),
    ],
  );
}

function card(cluster, isCurrent) {
  const title = el(isCurrent ? "h2" : "h3", { class: "truncate", id: `cluster-${cluster.id}` }, clusterTitle(cluster));
  const mosaic = { class: "mosaic", href: clusterUrl(cluster), "aria-labelledby": title.id, "data-count": cluster.cover.length };
  const locate = { class: "button quiet small icon-only", href: `explore#map=${cluster.x},${cluster.y}` };
  const actions = [
    isAdmin && button("Rename", () => rename(cluster, title).catch(showError), { kind: "quiet small icon-only", symbol: "edit" }),
    isCurrent && el("a", { ...locate, "aria-label": "Show on the map", title: "Show on the map" }, icon("map")),
  ].filter(Boolean);
  for (const action of actions) action.setAttribute("aria-describedby", title.id);
  return el(
    "li",
    { class: "cluster" },
    el("a", mosaic, cluster.cover.map((picture) => el("img", { loading: "lazy", src: picture.thumbnail_url, alt: "" }))),
    el("div", {}, title, el("p", { class: "muted small" }, plural(cluster.size, "picture"))),
    actions,
  );
}

async function rename(cluster, title) {
  const input = el("input", { class: "input", maxlength: 200, value: cluster.name, onfocus: () => input.select() });
  const body = el("label", { class: "field" }, el("span", {}, "Name"), input);
  if (!(await confirmDialog({ title: "Name this cluster", body, confirm: "Save" }))) return;
  cluster.name = (await api.patch(`clusters/${cluster.id}`, { name: input.value })).name;
  fill(title, clusterTitle(cluster));
}
