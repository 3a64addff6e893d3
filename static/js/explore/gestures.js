// Dragging, pinching, the wheel and taps, from a mouse, a pen or fingers.
import { clamp } from "../shared/geometry.js";

const TAP_PIXELS = 6;

/** Calls `pan(across, down)`, `zoom(factor, pointer)` and `tap(pointer)`. */
export function watchGestures(element, { pan, zoom, tap }) {
  const pointers = new Map();
  let travelled = 0;

  function grip() {
    const [first, second = first] = pointers.values();
    return {
      clientX: (first.clientX + second.clientX) / 2,
      clientY: (first.clientY + second.clientY) / 2,
      spread: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
    };
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, event);
    const after = grip();
    const moved = [after.clientX - before.clientX, after.clientY - before.clientY];
    travelled += Math.hypot(...moved);
    pan(...moved);
    if (before.spread) zoom(after.spread / before.spread, after);
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < TAP_PIXELS) tap(event);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("dblclick", (event) => zoom(2, event));
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as small turns of the wheel with Ctrl held.
      const pixels = event.deltaY * (event.ctrlKey ? 4 : 1);
      zoom(2 ** clamp(-pixels / 250, -1, 1), event);
    },
    { passive: false },
  );
}
