// The large view: one picture, to look at, mark, crop or step on from.
import { api, apiUrl } from "../shared/api.js";
import { confirmDialog } from "../shared/dialog.js";
import { byId, el, fill, icon } from "../shared/dom.js";
import { fileName, formatNumber } from "../shared/format.js";
import { errorState } from "../shared/states.js";
import { guarded, showError, toast } from "../shared/toast.js";
import { cropper } from "./cropper.js";
import { pictureDetails } from "./details.js";
import { on } from "./events.js";
import { loadMore, tileOf } from "./grid.js";
import { handleKeys } from "./keys.js";
import { deleted } from "./listing.js";
import { toggleMark } from "./marking.js";
import { amend, closePicture, go, startSearch, visit } from "./navigation.js";
import { Search } from "./search.js";
import { refreshStatus } from "./status.js";

const SWIPE_PIXELS = 50;

const viewer = byId("viewer");
let picture = null;
let drawn = null;

function draw() {
  const { open, search, listing } = visit;
  const target = open === "query" ? search?.picture : open;
  if (!target) {
    drawn = null;
    viewer.close();
    return;
  }
  if (!viewer.open) {
    viewer.showModal();
    viewer.focus();
  }
  if (target === drawn) return;
  drawn = target;
  const known = open === "query" ? target : (listing.get(open) ?? search?.marks.get(open)?.picture);
  show(known);
  loadDetails(known ? known.id : open, target);
}

function show(next) {
  picture = next;
  setCropping(false);
  byId("frame").hidden = !picture;
  byId("viewer-name").textContent = picture ? fileName(picture.path) : "Picture";
  for (const id of ["download", "delete", "find-similar"]) byId(id)?.toggleAttribute("hidden", !picture?.id);
  if (!picture) return;
  byId("frame").style.setProperty("--width", picture.width);
  byId("frame").style.setProperty("--height", picture.height);
  byId("download").href = apiUrl(`images/${picture.id}/original`);
  // The thumbnail is at hand, and stands in until the larger picture covers it.
  const layer = (src, alt) => el("img", { src, alt, draggable: "false" });
  fill(
    byId("viewer-picture"),
    layer(picture.thumbnail_url, fileName(picture.path)),
    picture.id && layer(viewUrl(picture), ""),
  );
}

const viewUrl = ({ id }) => apiUrl(`images/${id}/view`);

async function loadDetails(id, target) {
  const panel = byId("details");
  if (!id) return fill(panel, el("p", { class: "muted" }, "This query picture is not part of the collection."));
  fill(panel);
  try {
    const details = await api.get(`images/${id}`);
    if (target !== drawn) return;
    if (!picture) show(details);
    fill(panel, pictureDetails(details));
    drawControls();
  } catch (error) {
    if (target === drawn) fill(panel, errorState(error, () => loadDetails(id, target)));
  }
}

function drawControls() {
  if (!viewer.open) return;
  const { search, listing } = visit;
  const { pictures, complete } = listing;
  const index = position();
  const total = `${formatNumber(pictures.length)}${complete ? "" : "+"}`;
  byId("viewer-position").textContent = index < 0 ? "" : `${formatNumber(index + 1)} of ${total}`;
  byId("previous").hidden = index <= 0;
  byId("next").hidden = index < 0 || (complete && index === pictures.length - 1);
  if (index >= 0 && pictures[index + 1]) new Image().src = viewUrl(pictures[index + 1]);

  const [relevant, irrelevant] = [byId("viewer-relevant"), byId("viewer-irrelevant")];
  relevant.hidden = !isMarkable();
  irrelevant.hidden = !isMarkable() || !search;
  fill(relevant, icon(search ? "check" : "plus"), search ? "Relevant" : "Use as example");
  relevant.ariaPressed = search?.markOf(picture?.id) === true;
  irrelevant.ariaPressed = search?.markOf(picture?.id) === false;
  byId("start-crop").hidden = !picture;
  keepFocus();
}

// A control that is hidden while it has the focus would drop it outside the dialog.
function keepFocus() {
  const focused = document.activeElement;
  if (isOnTop() && !(viewer.contains(focused) && focused.checkVisibility())) viewer.focus();
}

const isOnTop = () => viewer.open && document.querySelectorAll("dialog:modal").length === 1;
const isMarkable = () => Boolean(picture?.id) && picture.id !== visit.search?.query.image_id;
const position = () => visit.listing.pictures.findIndex(({ id }) => id === visit.open);

async function step(by) {
  const { open, listing } = visit;
  const index = position();
  if (index < 0) return;
  if (index + by === listing.pictures.length) await loadMore();
  const next = listing.pictures[index + by];
  if (next && visit.open === open) amend({ open: next.id });
}

function mark(relevant) {
  if (isMarkable()) toggleMark(picture, relevant);
}

function markAndStep(relevant) {
  mark(relevant);
  if (visit.search?.markOf(picture?.id) === relevant) step(1);
}

function findSimilar() {
  if (picture?.id) startSearch(Search.with(picture));
}

function setCropping(cropping) {
  viewer.classList.toggle("cropping", cropping);
  byId("viewer-actions").hidden = cropping;
  byId("crop-actions").hidden = !cropping;
  if (cropping) cropper.start();
  else cropper.stop();
  keepFocus();
}

export function startCrop() {
  if (picture) setCropping(true);
}

async function searchRegion() {
  const source = picture.id ? { image_id: picture.id } : visit.search.query;
  const { upload_id } = await api.post("uploads/crops", { ...source, box: cropper.box });
  startSearch(await Search.of({ upload_id }));
}

async function deletePicture() {
  const { id, path } = picture;
  const confirmed = await confirmDialog({
    title: `Delete ${fileName(path)}?`,
    body:
      "It leaves the collection, search results and training. A file in one of your folders " +
      "stays on disk, and can be restored from the admin page. An uploaded one is erased.",
    confirm: "Delete",
    danger: true,
  });
  if (!confirmed) return;
  await api.delete(`images/${id}`);
  const { search, listing } = visit;
  const index = position();
  deleted.add(id);
  tileOf(id)?.remove();
  search?.forget(id);
  const neighbour = index >= 0 && (listing.pictures[index] ?? listing.pictures[index - 1]);
  if (id === search?.query.image_id) go({ search: null, browsing: true }, { replace: true });
  else amend({ open: neighbour ? neighbour.id : null });
  toast(`Deleted ${fileName(path)}.`);
  refreshStatus();
}

byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("viewer-relevant").addEventListener("click", () => mark(true));
byId("viewer-irrelevant").addEventListener("click", () => mark(false));
byId("find-similar").addEventListener("click", findSimilar);
byId("start-crop").addEventListener("click", startCrop);
byId("cancel-crop").addEventListener("click", () => setCropping(false));
byId("search-crop").addEventListener("click", guarded(searchRegion));
byId("delete")?.addEventListener("click", () => deletePicture().catch(showError));

// Enter on a link or a button is that control's own.
const onEnter = (act) => (event) => !event.target.matches("a, button") && act();

handleKeys(() => isOnTop() && !cropper.active, {
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  y: () => markAndStep(true),
  n: () => markAndStep(false),
  u: () => visit.search?.undo(),
  c: startCrop,
  " ": () => viewer.close(),
  enter: onEnter(findSimilar),
  "?": () => byId("shortcuts").showModal(),
});

handleKeys(() => isOnTop() && cropper.active, {
  escape: () => setCropping(false),
  enter: onEnter(() => byId("search-crop").click()),
});

let touchedAt = null;
byId("stage").addEventListener("pointerdown", (event) => {
  touchedAt = event.pointerType === "touch" && !cropper.active ? event.clientX : null;
});
byId("stage").addEventListener("pointerup", (event) => {
  const distance = touchedAt === null ? 0 : touchedAt - event.clientX;
  if (Math.abs(distance) > SWIPE_PIXELS) step(Math.sign(distance));
});

viewer.addEventListener("close", () => {
  if (viewer.open) return;
  // Leaves the reader at the picture they stepped to.
  const tile = visit.open && tileOf(visit.open);
  if (tile) tile.querySelector("a").focus();
  if (visit.open) closePicture();
});

on("visit", draw);
on(["visit", "pictures", "marks"], drawControls);
