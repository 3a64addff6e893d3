// The tray at the foot of the window: the query, the marked pictures, and what to do with them.
import { button, byId, el, fill, icon } from "../shared/dom.js";
import { fileName, formatNumber } from "../shared/format.js";
import { thumb } from "../shared/pictures.js";
import { on } from "./events.js";
import { markName } from "./marking.js";
import { openPicture, refine, visit } from "./navigation.js";
import { retrySaving } from "./recorder.js";

// One element for as long as a mark lasts, so that the other thumbnails do not blink.
const elements = new WeakMap();

function elementOf(mark) {
  if (!elements.has(mark)) elements.set(mark, markedPicture(mark));
  return elements.get(mark);
}

function drawQuery() {
  const { search, browsing } = visit;
  byId("tray").hidden = !search;
  if (!search) return;
  fill(byId("tray-query"), search.picture ? thumb(search.picture) : el("q", {}, search.query.text));
  fill(byId("refine"), icon(browsing ? "search" : "sparkle"), browsing ? "Search" : "Refine");
  const sign = (relevant, symbol) =>
    el("span", { class: `hint-sign ${relevant ? "good" : "danger"}`, role: "img", "aria-label": markName(relevant) }, icon(symbol));
  const hint = browsing ? ["Mark examples", "then search."] : ["Mark results", "then refine."];
  fill(byId("tray-hint"), `${hint[0]} `, sign(true, "check"), " or ", sign(false, "close"), `, ${hint[1]}`);
}

function drawMarks() {
  const { search, browsing, listing } = visit;
  if (!search) return;
  const newestFirst = [...search.marks.values()].reverse();
  const tally = [true, false].map((relevant) => {
    const marks = newestFirst.filter((mark) => mark.relevant === relevant);
    fill(byId(`tray-${markName(relevant)}`), marks.map(elementOf));
    const count = formatNumber(marks.length);
    const name = { role: "img", "aria-label": `${count} ${markName(relevant)}` };
    return el("span", { class: relevant ? "good" : "danger", ...name }, icon(relevant ? "check" : "close"), count);
  });
  fill(byId("tally"), newestFirst.length > 0 && tally);
  byId("tray-hint").hidden = newestFirst.length > 0;
  byId("undo").disabled = !search.canUndo;
  byId("refine").disabled = !browsing && JSON.stringify(search.examples) === JSON.stringify(listing.examples);
  byId("tray").classList.toggle("idle", byId("undo").disabled && byId("refine").disabled && !newestFirst.length);
}

function markedPicture({ picture, relevant }) {
  const name = fileName(picture.path);
  const unmark = () => {
    visit.search.mark([picture], undefined);
    byId("undo").focus();
  };
  return el(
    "li",
    {},
    el("button", { class: "tray-picture", title: name, onclick: () => openPicture(picture.id) }, thumb(picture, markName(relevant))),
    el("button", { class: "tray-unmark", "aria-label": `Unmark ${name}`, title: "Unmark", onclick: unmark }, icon("minus")),
  );
}

function drawSaving() {
  const { recorder } = visit.search ?? {};
  const states = {
    saved: recorder?.sessionId && "Saved",
    saving: "Saving…",
    failed: button("Not saved: retry", retrySaving, { kind: "link danger" }),
  };
  fill(byId("save-state"), states[recorder?.state]);
}

byId("undo").addEventListener("click", () => visit.search.undo());
byId("refine").addEventListener("click", () => {
  refine();
  // The button is now disabled, and would drop the focus.
  byId("title").focus({ preventScroll: true });
});

on("visit", drawQuery);
on(["visit", "marks"], drawMarks);
on(["visit", "saving"], drawSaving);
