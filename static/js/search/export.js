// Results or marked pictures, as a spreadsheet or as their files.
import { api } from "../shared/api.js";
import { confirmDialog } from "../shared/dialog.js";
import { byId, el } from "../shared/dom.js";
import { formatNumber, plural } from "../shared/format.js";
import { showError, toast } from "../shared/toast.js";
import { visit } from "./navigation.js";

const MOST_PICTURES = 10_000;

function choice(name, value, label, attributes = {}) {
  return el("label", { class: "choice" }, el("input", { type: "radio", name, value, ...attributes }), label);
}

async function askAndExport() {
  const { listing, search, browsing } = visit;
  const marked = search?.examples ?? {};
  const loaded = Math.min(listing.pictures.length, MOST_PICTURES);
  const count = el("input", {
    class: "input",
    type: "number",
    "aria-label": "How many",
    required: true,
    min: 1,
    max: MOST_PICTURES,
    value: loaded || 1,
  });
  const first = ["The first", count, browsing ? "pictures" : "results"];
  const body = el(
    "div",
    { class: "stack export" },
    el(
      "fieldset",
      { class: "field" },
      el("legend", {}, "Pictures"),
      choice("which", "listed", first, { checked: loaded > 0, disabled: !loaded, required: true }),
      Object.entries(marked).map(([kind, ids]) =>
        choice("which", kind, `Marked ${kind} (${formatNumber(ids.length)})`, { disabled: !ids.length }),
      ),
    ),
    el(
      "fieldset",
      { class: "field" },
      el("legend", {}, "Format"),
      choice("format", "csv", "CSV, a list with paths and fields", { checked: true }),
      choice("format", "zip", "ZIP of the original files"),
    ),
  );
  if (!(await confirmDialog({ title: "Export", body, confirm: "Download" }))) return;
  const chosen = (name) => body.querySelector(`[name=${name}]:checked`).value;
  const ids = marked[chosen("which")] ?? (await listing.firstIds(count.valueAsNumber));
  await download(ids, chosen("format"));
}

async function download(ids, format) {
  const waiting = toast(`Preparing ${plural(ids.length, "picture")}…`, { sticky: true });
  await api
    .download(`exports/${format}`, { image_ids: ids }, `lookalike.${format}`)
    .finally(() => waiting.remove());
}

byId("open-export").addEventListener("click", () => askAndExport().catch(showError));
