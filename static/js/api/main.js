// The API page: every operation of openapi.json, by topic.
import { byId, el, fill } from "../shared/dom.js";
import { emptyState, errorState, loadingState } from "../shared/states.js";
import { operationCard } from "./operation.js";
import { useDefinitions } from "./schema.js";

const topicId = (tag) => `topic-${tag.toLowerCase().replaceAll(" ", "-")}`;

async function load() {
  fill(byId("state"), loadingState());
  const response = await fetch("openapi.json");
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const { paths, components } = await response.json();
  useDefinitions(components.schemas);
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, rest]) => ({ ...rest, path, method: method.toUpperCase() })),
  );
  const topics = [...Map.groupBy(operations, ({ tags }) => tags[0])];
  fill(byId("topics"), topics.map(([tag]) => el("a", { href: `docs#${topicId(tag)}` }, tag)));
  fill(byId("operations"), topics.map(topic));
  filter();
  reveal();
}

const topic = ([tag, operations]) =>
  el(
    "section",
    { class: "stack", id: topicId(tag) },
    el("h2", {}, tag),
    el("div", { class: "card operations" }, operations.map(operationCard)),
  );

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const sections = [...byId("operations").children];
  for (const section of sections) {
    const cards = [...section.querySelectorAll(".operation")];
    for (const card of cards) card.hidden = !words.every((word) => card.dataset.words.includes(word));
    section.hidden = cards.every((card) => card.hidden);
  }
  const isEmpty = sections.every((section) => section.hidden);
  fill(byId("state"), isEmpty && emptyState({ symbol: "search", title: "No call matches" }));
}

function reveal() {
  const target = byId(location.hash.slice(1));
  if (target?.matches(".operation")) target.open = true;
  target?.scrollIntoView();
}

const start = () => load().catch((error) => fill(byId("state"), errorState(error, start)));

byId("filter").addEventListener("input", filter);
addEventListener("hashchange", reveal);
start();
