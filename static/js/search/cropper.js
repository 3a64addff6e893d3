// A region of the picture in the large view, set by mouse, touch or keyboard.
import { byId } from "../shared/dom.js";
import { ARROWS, clamp } from "../shared/geometry.js";

// All in fractions of the picture.
const FIRST_BOX = { left: 0.2, top: 0.2, right: 0.8, bottom: 0.8 };
const SMALLEST_SIDE = 0.04;
const KEY_STEP = 0.02;

const surface = byId("cropper");
const handle = byId("crop-box");
let box = FIRST_BOX;
let drag = null;

export const cropper = {
  get active() {
    return !surface.hidden;
  },
  get box() {
    return [box.left, box.top, box.right, box.bottom];
  },
  start() {
    setBox(FIRST_BOX);
    surface.classList.add("suggested");
    surface.hidden = false;
    handle.focus();
  },
  stop() {
    surface.hidden = true;
  },
};

function setBox(next) {
  box = next;
  surface.classList.remove("suggested");
  for (const [edge, value] of Object.entries(box)) surface.style.setProperty(`--${edge}`, `${value * 100}%`);
}

function span(from, to) {
  const low = clamp(Math.min(from, to), 0, 1 - SMALLEST_SIDE);
  return [low, clamp(Math.max(from, to), low + SMALLEST_SIDE, 1)];
}

function between(corner, opposite) {
  const [left, right] = span(corner.x, opposite.x);
  const [top, bottom] = span(corner.y, opposite.y);
  return { left, top, right, bottom };
}

function moved({ left, top, right, bottom }, across, down) {
  const x = clamp(across, -left, 1 - right);
  const y = clamp(down, -top, 1 - bottom);
  return between({ x: left + x, y: top + y }, { x: right + x, y: bottom + y });
}

function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = surface.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

/** What a drag from here makes of the pointer's position: it resizes, moves or draws the box. */
function dragFrom(event) {
  const [start, before] = [pointAt(event), box];
  const { corner } = event.target.dataset;
  if (corner) {
    const x = corner.includes("left") ? box.right : box.left;
    const y = corner.includes("top") ? box.bottom : box.top;
    return (point) => between({ x, y }, point);
  }
  // The first box is only a suggestion, so a drag that starts inside it draws another.
  if (event.target === handle && !surface.classList.contains("suggested")) {
    return (point) => moved(before, point.x - start.x, point.y - start.y);
  }
  return (point) => between(start, point);
}

surface.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  event.preventDefault();
  drag = dragFrom(event);
  surface.setPointerCapture(event.pointerId);
  handle.focus();
});
surface.addEventListener("pointermove", (event) => drag && setBox(drag(pointAt(event))));
surface.addEventListener("lostpointercapture", () => (drag = null));

handle.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(ARROWS, event.key)) return;
  event.preventDefault();
  const [x, y] = ARROWS[event.key].map((direction) => direction * KEY_STEP);
  const resized = () => between({ x: box.left, y: box.top }, { x: box.right + x, y: box.bottom + y });
  setBox(event.shiftKey ? resized() : moved(box, x, y));
});
