// One operation: who may call it, what it takes and what it answers.
import { el } from "../shared/dom.js";
import { badge } from "../shared/labels.js";
import { propertyList, prose, schemaView } from "./schema.js";
import { trial } from "./trial.js";

const AUDIENCES = { anyone: ["No key", "good"], searcher: ["Any key", ""], admin: ["Admin key", "warning"] };

export function operationCard(operation) {
  const { operationId: id, method, path, summary, description = "" } = operation;
  const [audience, tone] = AUDIENCES[operation["x-audience"]];
  const title = summary[0] + summary.slice(1).toLowerCase().replace(/\b(csv|zip)\b/, (name) => name.toUpperCase());
  const words = `${method} ${path} ${summary} ${description}`.toLowerCase();
  const card = el(
    "details",
    { class: "operation", id, "data-words": words },
    el(
      "summary",
      {},
      el("code", { class: `method ${method.toLowerCase()}` }, method),
      el("code", { class: "path" }, path),
      el("span", { class: "muted" }, title),
      badge(audience, tone),
    ),
  );
  card.addEventListener("toggle", () => card.append(body(operation)), { once: true });
  card.addEventListener("toggle", () => card.open && history.replaceState(null, "", `docs#${id}`));
  return card;
}

function body(operation) {
  const { description, parameters = [], requestBody, responses } = operation;
  const [mediaType, content] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const named = parameters.map(({ name, required, schema }) => ({ name, required, schema }));
  const answers = Object.groupBy(Object.entries(responses), ([status]) => (status < 400 ? "good" : "failed"));
  const reference = el(
    "div",
    { class: "stack" },
    description?.split("\n\n").map((text) => el("p", {}, prose(text))),
    named.length > 0 && [el("h3", {}, "Parameters"), propertyList(named)],
    content && [el("h3", {}, "Body ", el("code", { class: "muted" }, mediaType)), schemaView(content.schema, true)],
    answers.good.map(answer),
    el(
      "details",
      {},
      el("summary", { class: "muted" }, "Errors"),
      el("dl", { class: "facts small" }, answers.failed.map(([status, { description: meaning }]) => [el("dt", {}, status), el("dd", {}, meaning)])),
    ),
  );
  return el("div", { class: "operation-body" }, reference, trial(operation));
}

function answer([status, { description, content = {} }]) {
  const [mediaType, { schema } = {}] = Object.entries(content)[0] ?? [];
  return [
    el("h3", {}, `Answer ${status} `, el("code", { class: "muted" }, mediaType ?? "no content")),
    description !== "Successful Response" && el("p", {}, prose(description)),
    schema && schemaView(schema),
  ];
}
