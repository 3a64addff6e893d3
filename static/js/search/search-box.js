// Words: what a picture shows (when a model can tell), or what its name, caption or fields contain.
import { byId } from "../shared/dom.js";
import { on } from "./events.js";
import { go, startSearch, visit } from "./navigation.js";
import { Search } from "./search.js";
import { status } from "./status.js";

const input = byId("words");
const mode = byId("words-mode");
let shownWords;

const byContent = () => status.text_search && mode.value === "content";

function drawMode() {
  mode.hidden = !status.text_search;
  input.placeholder = input.ariaLabel = byContent() ? "Describe a picture" : "Find by name or field";
}

function drawWords() {
  const text = visit.browsing ? "" : (visit.search.query.text ?? "");
  const words = visit.find || text;
  if (words) mode.value = text ? "content" : "names";
  if (words !== shownWords) input.value = shownWords = words;
  drawMode();
}

function submit() {
  const words = input.value.trim();
  if (!words) {
    if (visit.find) go({ find: "" });
    return;
  }
  if (byContent()) startSearch(new Search({ text: words }));
  // Only while picking examples does the search go on: a click on what is found would mark it.
  else go({ search: visit.browsing ? visit.search : null, browsing: true, find: words });
  // Hands the keys back to the shortcuts, and puts a phone's keyboard away.
  byId("title").focus({ preventScroll: true });
}

byId("search-box").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
input.addEventListener("input", () => input.value || submit());
mode.addEventListener("change", drawMode);

// Examples are looked for by name: describing one would start another search.
byId("add-examples").addEventListener("click", () => {
  mode.value = "names";
  drawMode();
});

on("status", drawMode);
on("visit", drawWords);
