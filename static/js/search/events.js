// What the parts of the page tell each other has changed:
// the "visit", its "pictures", its "marks", their "saving", their "session", or the "status".

const target = new EventTarget();

export const emit = (name) => target.dispatchEvent(new Event(name));

export function on(names, listener) {
  for (const name of [names].flat()) target.addEventListener(name, listener);
}
