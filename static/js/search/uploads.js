// Files from the user's device: one to search with, or many to add to the collection.
import { api } from "../shared/api.js";
import { messageDialog } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { toast } from "../shared/toast.js";
import { openPicture, reload, startSearch, visit } from "./navigation.js";
import { Search } from "./search.js";
import { refreshStatus } from "./status.js";

const UPLOADS_AT_ONCE = 2;

export async function searchWithFile(file) {
  const waiting = toast(`Reading ${file.name}…`, { sticky: true });
  try {
    const { upload_id } = await api.upload("uploads", file);
    startSearch(await Search.of({ upload_id }));
  } catch (error) {
    toast(`Could not search with ${file.name}. ${error.message}`, { tone: "danger" });
  } finally {
    waiting.remove();
  }
}

export async function addToCollection(files) {
  const progress = el("progress", { max: files.length, value: 0, "aria-label": "Pictures sent" });
  const label = el("span", { class: "stack upload-progress" }, `Adding ${plural(files.length, "file")}…`, progress);
  const waiting = toast(label, { sticky: true });
  const pictures = [];
  const failures = [];
  const queue = files.values();
  const warnBeforeLeaving = (event) => event.preventDefault();
  async function sendQueued() {
    for (const file of queue) {
      await api.addPicture(file).then(
        (picture) => pictures.push(picture),
        (error) => failures.push([file.name, error.message]),
      );
      progress.value += 1;
    }
  }
  addEventListener("beforeunload", warnBeforeLeaving);
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, sendQueued));
  removeEventListener("beforeunload", warnBeforeLeaving);
  waiting.remove();
  await refreshStatus();
  if (visit.browsing) reload();
  if (pictures.length) reportAdded(pictures);
  if (failures.length) reportFailures(failures);
}

function reportAdded(pictures) {
  const known = pictures.filter(({ isNew }) => !isNew).length;
  const sentences = [
    known < pictures.length && `Added ${plural(pictures.length - known, "picture")}.`,
    known && `${plural(known, "picture was", "pictures were")} already in the collection.`,
  ];
  const action = pictures.length === 1 && { label: "View", run: () => openPicture(pictures[0].id) };
  toast(sentences.filter(Boolean).join(" "), { tone: "good", action });
}

function reportFailures(failures) {
  const title = `${plural(failures.length, "file")} could not be added`;
  const reasons = failures.map(([name, reason]) => [el("dt", {}, name), el("dd", {}, reason)]);
  const run = () => messageDialog({ title, body: el("dl", { class: "facts" }, reasons) });
  toast(`${title}.`, { tone: "danger", sticky: true, action: { label: "See why", run } });
}
