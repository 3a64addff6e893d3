// An empty collection shows the ways to fill it instead of a search.
import { api } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { guarded, toast } from "../shared/toast.js";
import { on } from "./events.js";
import { visit } from "./navigation.js";
import { refreshStatus, status } from "./status.js";

function draw() {
  if (!visit) return;
  const empty = !status.images && !status.pending;
  byId("welcome").hidden = !empty;
  byId("workspace").hidden = empty;
  byId("welcome-failures")?.toggleAttribute("hidden", !status.failed);
}

async function addFolder(event) {
  const { path } = await api.post("folders", { path: event.target.elements.path.value.trim() });
  toast(`Looking for pictures in ${path}.`);
  await refreshStatus();
}

async function loadSamples() {
  const waiting = toast("Loading the sample photos…", { sticky: true });
  await api.post("samples").finally(() => waiting.remove());
  await refreshStatus();
}

byId("add-folder")?.addEventListener("submit", guarded(addFolder));
byId("load-samples")?.addEventListener("click", guarded(loadSamples));

on(["visit", "status"], draw);
