// The ways a file gets in: chosen, dropped or pasted.
import { byId, isAdmin } from "../shared/dom.js";
import { showError, toast } from "../shared/toast.js";
import { addToCollection, searchWithFile } from "./uploads.js";

const zones = byId("drop-zones");
const isEmpty = () => !byId("welcome").hidden;
let draggingFromPage = false;

function onChosen(input, use) {
  input.addEventListener("change", () => {
    if (input.files.length) use([...input.files]);
    input.value = "";
  });
}

onChosen(byId("query-file"), ([file]) => searchWithFile(file));
onChosen(byId("addition-files"), addToCollection);
byId("choose-query").addEventListener("click", () => byId("query-file").click());
for (const button of document.querySelectorAll("[data-choose-additions]")) {
  button.addEventListener("click", () => byId("addition-files").click());
}

document.addEventListener("paste", (event) => {
  const [file] = event.clipboardData.files;
  if (!file || isEmpty()) return;
  event.preventDefault();
  searchWithFile(file);
});

// Browsers offer a picture dragged within the page as a file too.
addEventListener("dragstart", () => (draggingFromPage = true));
addEventListener("dragend", () => (draggingFromPage = false));

const carriesFiles = (event) => !draggingFromPage && event.dataTransfer.types.includes("Files");

addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  zones.hidden = isEmpty() && !isAdmin;
  byId("drop-to-search").hidden = isEmpty();
  for (const zone of zones.children) zone.classList.toggle("over", zone.contains(event.target));
});

zones.addEventListener("dragleave", (event) => {
  if (!zones.contains(event.relatedTarget)) zones.hidden = true;
});

addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  zones.hidden = true;
  const { files, items } = event.dataTransfer;
  if (isAdmin && (isEmpty() || event.target.closest("#drop-to-add"))) {
    droppedFiles(items).then(addToCollection).catch(showError);
  } else if (!isEmpty()) {
    if (files.length > 1) toast(`Searching with the first file, ${files[0].name}.`);
    searchWithFile(files[0]);
  }
});

async function droppedFiles(items) {
  // The items are emptied once the event is over, so nothing may be awaited before this.
  const found = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesUnder(item.webkitGetAsEntry()) : item.getAsFile()));
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A reader hands out a folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}
