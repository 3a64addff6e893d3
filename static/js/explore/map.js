// The collection as a map. The address holds the place, so that Back and shared links return to it.
import { button, byId, el, fill } from "../shared/dom.js";
import { fileName, plural } from "../shared/format.js";
import { ARROWS } from "../shared/geometry.js";
import { searchUrl, thumb } from "../shared/pictures.js";
import { errorState } from "../shared/states.js";
import { Camera } from "./camera.js";
import { clusterTitle, clusterUrl } from "./clusters.js";
import { watchGestures } from "./gestures.js";
import { Tiles } from "./tiles.js";

const CLOSE_UP_SCALE = 64;
const LABEL_ROOM = { width: 130, height: 28 };

const view = byId("map-view");
let clustering, camera, tiles, addressTimer, described;
/** The chosen cell, if any. */
let cursor;

/** `place` is "x,y,scale" for a view, or "x,y" to go to the cluster at that cell. */
export function showMap(shown, place = "") {
  if (shown.id !== clustering?.id) cursor = null;
  clustering = shown;
  camera = new Camera(view, shown.map_width, shown.map_height);
  tiles = new Tiles(byId("map-tiles"), shown);
  const [x, y, scale] = place.split(",").map(Number);
  if (!Number.isFinite(x + y)) {
    // On an upright screen, the whole of the wide map would be a thin strip.
    const isUpright = view.clientHeight > view.clientWidth;
    camera.moveTo(camera.columns / 2, camera.rows / 2, isUpright ? camera.fillingScale : 0);
  } else if (scale > 0) {
    camera.moveTo(x, y, scale);
  } else {
    const size = shown.clusters.find((cluster) => cluster.x === x && cluster.y === y)?.size || 1;
    const roomy = Math.min(view.clientWidth, view.clientHeight) / (1.6 * Math.sqrt(size));
    camera.moveTo(x + 0.5, y + 0.5, Math.max(Math.min(roomy, CLOSE_UP_SCALE), camera.fillingScale));
    cursor = { x, y };
    view.focus();
  }
  draw();
}

/** Makes a handler that redraws after `change`. */
const redrawing = (change) => (...values) => {
  change(...values);
  draw();
};

function draw() {
  if (!camera || !view.clientWidth) return;
  for (const name of ["left", "top", "scale"]) view.style.setProperty(`--${name}`, camera[name]);
  drawLabels();
  tiles.follow(camera).then(drawSelection, (error) => {
    described = null;
    fill(byId("map-card"), el("div", { class: "card" }, errorState(error, draw)));
  });
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 200);
}

function writeAddress() {
  if (!view.clientWidth) return;
  const place = [camera.x, camera.y, camera.scale].map((value) => Number(value.toFixed(2)));
  history.replaceState(null, "", `explore#map=${place}`);
}

/** The names of clusters. Where two would collide, the larger cluster's is shown. */
function drawLabels() {
  const placed = [];
  for (const cluster of clustering.clusters.filter(({ name, size }) => name && size)) {
    const collides = ({ x, y }) =>
      Math.abs(x - cluster.x) * camera.scale < LABEL_ROOM.width && Math.abs(y - cluster.y) * camera.scale < LABEL_ROOM.height;
    if (!placed.some(collides)) placed.push(cluster);
  }
  const label = ({ x, y, name }) => el("span", { class: "map-label truncate", "--x": x + 0.5, "--y": y + 0.5 }, name);
  fill(byId("map-labels"), placed.map(label));
}

const selected = () => cursor && tiles.at(cursor, camera.step);

function drawSelection() {
  const picture = selected();
  // Panned out of sight, a chosen picture keeps its card.
  if (picture || !cursor) describe(picture ?? null);
  tiles.highlight(picture, described?.cluster);
}

function describe(picture) {
  if (picture && picture.id === described?.id) return;
  described = picture;
  if (!picture) return fill(byId("map-card"));
  const cluster = clustering.clusters.find(({ id }) => id === picture.cluster);
  const close = redrawing(() => {
    cursor = null;
    view.focus();
  });
  const text = el(
    "div",
    { class: "stack grow" },
    el("strong", { class: "truncate", title: picture.path }, fileName(picture.path)),
    el("a", { class: "truncate small", href: clusterUrl(cluster) }, `${clusterTitle(cluster)}, ${plural(cluster.size, "picture")}`),
    el("a", { class: "button small primary", href: searchUrl(picture) }, "Find similar"),
  );
  const dismiss = button("Close", close, { kind: "quiet small icon-only", symbol: "close" });
  fill(byId("map-card"), el("div", { class: "card" }, thumb(picture), text, dismiss));
}

function moveCursor([across, down]) {
  const { step, columns, rows } = camera;
  const inView = cursor && Math.abs(cursor.x - camera.x) < camera.width / 2 + step && Math.abs(cursor.y - camera.y) < camera.height / 2 + step;
  const next = inView ? { x: cursor.x + across * step, y: cursor.y + down * step } : cellOf(camera);
  if (next.x < 0 || next.y < 0 || next.x >= columns || next.y >= rows) return;
  cursor = next;
  camera.moveTo(next.x + 0.5, next.y + 0.5);
}

const cellOf = ({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y) });
const zoomIn = redrawing(() => camera.zoom(2));
const zoomOut = redrawing(() => camera.zoom(0.5));
const showAll = redrawing(() => camera.zoom(0));

const KEYS = {
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  0: showAll,
  Escape: redrawing(() => (cursor = null)),
  Enter: () => byId("map-card").querySelector("a.primary")?.click(),
};
for (const [name, way] of Object.entries(ARROWS)) KEYS[name] = redrawing(() => moveCursor(way));

view.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
watchGestures(view, {
  pan: redrawing((across, down) => camera.pan(across, down)),
  zoom: redrawing((factor, pointer) => camera.zoom(factor, camera.placeAt(pointer))),
  tap: redrawing((pointer) => {
    const cell = cellOf(camera.placeAt(pointer));
    // The picture's own cell, so that it stays the chosen one on zooming in.
    const [x, y] = [cell.x, cell.y].map((place) => Math.floor(place / camera.step) * camera.step);
    cursor = x === cursor?.x && y === cursor.y ? null : { x, y };
    describe(null);
  }),
});
// Leaving may come before the address has caught up.
byId("map-card").addEventListener("click", writeAddress);
byId("zoom-in").addEventListener("click", zoomIn);
byId("zoom-out").addEventListener("click", zoomOut);
byId("zoom-all").addEventListener("click", showAll);
new ResizeObserver(redrawing(() => view.clientWidth && camera?.pan(0, 0))).observe(view);
