// What the service has to say, such as why a model is missing. Dismissals last as long as the tab.
import { button, byId, el, fill, icon } from "../shared/dom.js";
import { on } from "./events.js";
import { status } from "./status.js";

const storageKey = (sentence) => `dismissed:${sentence}`;

function draw() {
  const sentences = status.notices.filter((sentence) => !sessionStorage.getItem(storageKey(sentence)));
  if (sentences.join("") !== byId("notices").textContent) fill(byId("notices"), sentences.map(notice));
}

function notice(sentence) {
  const dismiss = () => {
    sessionStorage.setItem(storageKey(sentence), "yes");
    draw();
  };
  return el(
    "p",
    { class: "notice small" },
    icon("info"),
    el("span", { class: "grow" }, sentence),
    button("Dismiss", dismiss, { kind: "quiet small icon-only", symbol: "close" }),
  );
}

on("status", draw);
