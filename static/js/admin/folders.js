// Adding, rescanning, relocating and removing folders.
import { api } from "../shared/api.js";
import { confirmDialog } from "../shared/dialog.js";
import { byId, el } from "../shared/dom.js";
import { formatNumber, plural } from "../shared/format.js";
import { badge, when } from "../shared/labels.js";
import { changing, patch } from "./live.js";
import { action, facts, item, notice } from "./parts.js";

const BADGES = { scanning: ["Scanning", "accent"], offline: ["Offline", "warning"] };
const OFFLINE =
  "The folder is missing or empty, so its drive may not be mounted. Nothing has been deleted, " +
  "and its pictures can still be searched. If it has moved, relocate it.";

export const drawFolders = (folders) => patch(byId("folders"), folders.map(row));

function row(folder) {
  const { id, path, state, files, pending, failed, scanned_at: scanned } = folder;
  return item({
    name: path,
    badges: state in BADGES && badge(...BADGES[state]),
    details: [
      facts(
        plural(files, "file"),
        pending && `${formatNumber(pending)} to read`,
        failed && `${formatNumber(failed)} unusable`,
        scanned && ["checked ", when(scanned)],
      ),
      state === "offline" && notice("warning", OFFLINE),
    ],
    controls: [
      action("Rescan", path, () => api.post(`folders/${id}/scan`)),
      action("Relocate", path, () => relocate(folder)),
      action("Remove", path, () => remove(folder), "danger"),
    ],
  });
}

async function relocate({ id, path }) {
  const input = el("input", { class: "input", required: true, value: path, spellcheck: "false" });
  const body = [
    el("p", { class: "muted" }, "If the folder was moved or mounted elsewhere, its files need not be read again."),
    el("label", { class: "field" }, el("span", {}, "New path"), input),
  ];
  if (await confirmDialog({ title: "Relocate the folder", body, confirm: "Relocate" })) {
    await api.patch(`folders/${id}`, { path: input.value.trim() });
  }
}

async function remove({ id, path }) {
  const body =
    `The pictures of ${path} leave the collection. The files stay on disk, ` +
    "and their marks and fields come back if you add the folder again.";
  if (await confirmDialog({ title: "Remove this folder?", body, confirm: "Remove", danger: true })) {
    await api.delete(`folders/${id}`);
  }
}

async function add({ target: form }) {
  await api.post("folders", { path: form.elements.path.value.trim() });
  form.reset();
}

byId("add-folder").addEventListener("submit", changing(add));
