// The keyboard, outside the large view. The list that `?` shows is templates/search/shortcuts.html.
import { byId } from "../shared/dom.js";
import { grid, pictureIn } from "./grid.js";
import { handleKeys } from "./keys.js";
import { markRange, toggleMark } from "./marking.js";
import { openPicture, refine, visit } from "./navigation.js";
import { startCrop } from "./viewer.js";

// The tile under the pointer, until the keyboard moves the focus.
let pointed = null;
grid.addEventListener("pointermove", (event) => (pointed = event.target.closest(".tile")));
grid.addEventListener("pointerleave", () => (pointed = null));
grid.addEventListener("keyup", (event) => event.key === "Tab" && (pointed = null));

const focusedTile = () => document.activeElement.closest(".tile");
const currentTile = () => (pointed?.isConnected ? pointed : focusedTile());

function focusTile(tile) {
  pointed = null;
  tile?.querySelector("a").focus({ preventScroll: true });
  tile?.scrollIntoView({ block: "nearest" });
}

/** The tile in the next row, along `sibling`, that lies closest to straight above or below. */
function tileInAdjacentRow(tile, sibling) {
  const offCentre = (other) =>
    Math.abs(other.offsetLeft + other.offsetWidth / 2 - tile.offsetLeft - tile.offsetWidth / 2);
  let nearest = tile;
  while (nearest?.offsetTop === tile.offsetTop) nearest = nearest[sibling];
  while (nearest && nearest[sibling]?.offsetTop === nearest.offsetTop) {
    if (offCentre(nearest[sibling]) >= offCentre(nearest)) break;
    nearest = nearest[sibling];
  }
  return nearest;
}

function firstTileInView() {
  const top = byId("search-box").getBoundingClientRect().bottom;
  return [...grid.children].find((tile) => tile.getBoundingClientRect().top >= top);
}

const sideways = (sibling) => () => {
  const tile = focusedTile();
  focusTile(tile ? tile[sibling] : firstTileInView());
};

// Until a tile has the focus, up and down scroll the page as usual.
const vertically = (sibling) => () => {
  const tile = focusedTile();
  return Boolean(tile) && focusTile(tileInAdjacentRow(tile, sibling));
};

const onPicture = (act) => (event) => {
  const tile = currentTile();
  return Boolean(tile) && act(pictureIn(tile), event, tile);
};

const marking = (relevant) =>
  onPicture((picture, event, tile) => {
    (event.shiftKey ? markRange : toggleMark)(picture, relevant);
    if (tile !== pointed) focusTile(tile.nextElementSibling);
  });

const showShortcuts = () => byId("shortcuts").showModal();
byId("open-shortcuts").addEventListener("click", showShortcuts);

const isActive = () => visit && !byId("workspace").hidden && !document.querySelector("dialog:modal");

handleKeys(isActive, {
  arrowleft: sideways("previousElementSibling"),
  arrowright: sideways("nextElementSibling"),
  arrowup: vertically("previousElementSibling"),
  arrowdown: vertically("nextElementSibling"),
  y: marking(true),
  n: marking(false),
  " ": onPicture((picture) => openPicture(picture.id)),
  c: onPicture((picture) => {
    openPicture(picture.id);
    startCrop();
  }),
  u: () => visit.search?.undo(),
  r: refine,
  f: () => byId("open-filters").click(),
  "/": () => byId("words").select(),
  "?": showShortcuts,
});
