// Content that is redrawn while someone is using it.
import { el } from "../shared/dom.js";
import { guarded } from "../shared/toast.js";

/** Brings the section up to date now, rather than at its next turn. */
export let redraw;

export function onChange(listener) {
  redraw = listener;
}

/** A handler that changes something on the server. The section is redrawn after it. */
export const changing = (handler) =>
  guarded(async (event) => {
    await handler(event);
    await redraw();
  });

/**
 * Like `fill`, but nodes that look the same stay, so that clicks, focus and selections survive.
 * They keep their listeners too: a control's label must name all that its handler depends on.
 */
export function patch(element, ...children) {
  merge(element, el("div", {}, children));
}

function merge(parent, wanted) {
  const [before, after] = [[...parent.childNodes], [...wanted.childNodes]];
  for (const [at, node] of after.entries()) {
    const old = before[at];
    if (!old) parent.append(node);
    else if (old.cloneNode().isEqualNode(node.cloneNode())) merge(old, node);
    else replace(old, node);
  }
  for (const old of before.slice(after.length)) old.remove();
}

function replace(old, node) {
  // A button loses the focus when it is disabled for the time of its request.
  const hadFocus = document.activeElement === (old.disabled ? document.body : old);
  old.replaceWith(node);
  if (hadFocus) node.focus?.({ preventScroll: true });
}
