// Walks down the folder tree one level at a time, so that its size does not matter.
import { api } from "../shared/api.js";
import { byId, el, fill, icon } from "../shared/dom.js";
import { fileName, formatNumber } from "../shared/format.js";

const trail = byId("folder-trail");
const list = byId("folder-list");

export let chosenFolder = "";

export async function chooseFolder(path) {
  chosenFolder = path;
  const hadFocus = trail.parentElement.contains(document.activeElement);
  const names = path ? path.split("/") : [];
  fill(
    trail,
    folderButton("", "All folders"),
    names.map((name, depth) => [icon("chevron-right"), folderButton(names.slice(0, depth + 1).join("/"), name)]),
  );
  trail.lastChild.ariaCurrent = "true";
  if (hadFocus) trail.lastChild.focus();
  fill(list);
  const rows = await api.get("subfolders", { parent: path }).then(
    ({ items }) => (items.length ? items.map(folderRow) : note("No folders inside this one.")),
    (error) => note(error.message),
  );
  if (path === chosenFolder) fill(list, rows);
}

const note = (text) => el("p", { class: "muted small" }, text);

function folderButton(path, ...label) {
  return el("button", { type: "button", onclick: () => chooseFolder(path) }, label);
}

function folderRow({ path, images }) {
  return folderButton(
    path,
    icon("folder"),
    el("span", { class: "grow truncate" }, fileName(path)),
    el("span", { class: "muted small numeric" }, formatNumber(images)),
  );
}
