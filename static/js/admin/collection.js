// The collection's figures, the indexing that is under way, and the files that could not be used.
import { api } from "../shared/api.js";
import { byId, el } from "../shared/dom.js";
import { formatNumber } from "../shared/format.js";
import { Pager, pagesOf } from "../shared/paging.js";
import { listDeleted } from "./deleted.js";
import { featureProgress, outOf } from "./features.js";
import { drawFolders } from "./folders.js";
import { patch } from "./live.js";
import { facts, item, meter, notice } from "./parts.js";

const failures = new Pager(byId("failures"));
let failuresListed;

export function open() {
  failuresListed = null;
  listDeleted();
}

export async function refresh() {
  const [status, { items: folders }, { items: features }] = await Promise.all(
    ["status", "folders", "features"].map((path) => api.get(path)),
  );
  drawFigures(status);
  drawProgress(status, folders, features);
  drawFolders(folders);
  listFailures(status.failed);
  return status.pending > 0;
}

function drawFigures({ images, failed, sessions, metric }) {
  const figures = {
    Pictures: images,
    "Unusable files": failed,
    "Feedback sessions": sessions,
    "Metric version": metric.version,
  };
  const figure = ([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, formatNumber(value)));
  patch(byId("figures"), Object.entries(figures).map(figure));
}

function drawProgress(status, folders, features) {
  const total = (key) => folders.reduce((sum, folder) => sum + folder[key], 0);
  const [files, unread] = [total("files"), total("pending")];
  const stages = [
    folders.some(({ state }) => state === "scanning") && meter("Looking for files"),
    unread > 0 && meter("Reading files", ...outOf(files - unread, files)),
    ...features.filter(({ required }) => !required).map(featureProgress),
  ].filter(Boolean);
  patch(
    byId("progress"),
    stages.length ? stages : status.pending > 0 && meter("Building the index"),
    features
      .filter(({ state }) => state === "unavailable")
      .map(({ name, reason }) => notice("warning", `Searching without ${name}. ${reason}`)),
    !status.pending && status.images > 0 && facts("Indexing is up to date."),
  );
}

function listFailures(count) {
  byId("failures-card").hidden = !count;
  if (!count || count === failuresListed) return;
  failuresListed = count;
  failures.start({
    load: pagesOf("failures", { limit: 50 }),
    render: ({ folder, path, reason }) =>
      item({ name: path, details: [el("p", {}, reason), facts(`In ${folder}`)] }),
    empty: () => facts("None are left."),
  });
}
