// The Admin page: shows the section that the address names, and keeps it up to date.
import { byId, fill } from "../shared/dom.js";
import { poll } from "../shared/poll.js";
import { errorState, loadingState } from "../shared/states.js";
import * as collection from "./collection.js";
import * as compare from "./compare.js";
import * as features from "./features.js";
import * as feedback from "./feedback.js";
import * as keys from "./keys.js";
import * as learning from "./learning.js";
import { onChange } from "./live.js";
import * as transfer from "./transfer.js";

// A section may have `open(parameters)`, and `refresh()`, which says whether work is going on.
const SECTIONS = { collection, features, learning, compare, feedback, keys, transfer };
const BUSY_MS = 1_000;
const IDLE_MS = 5_000;

let visit;

function follow() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(SECTIONS, wanted) ? wanted : "collection";
  for (const link of byId("sections").children) {
    const isShown = link.hash === `#${name}`;
    link.ariaCurrent = isShown ? "true" : null;
    byId(`${link.hash.slice(1)}-section`).hidden = !isShown;
  }
  const [, state, body] = byId(`${name}-section`).children;
  visit = { section: SECTIONS[name], parameters: new URLSearchParams(query), state, body };
  body.hidden = true;
  fill(state, loadingState());
}

async function update() {
  const { section, parameters, state, body } = visit;
  try {
    if (body.hidden) await section.open?.(parameters);
    const isBusy = await section.refresh?.();
    fill(state);
    body.hidden = false;
    return isBusy ? BUSY_MS : IDLE_MS;
  } catch (error) {
    fill(state, errorState(error, updateNow));
    return IDLE_MS;
  }
}

follow();
const updateNow = poll(update);
onChange(updateNow);
addEventListener("hashchange", () => {
  follow();
  updateNow();
});
