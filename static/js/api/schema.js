// JSON Schema, as far as this API uses it: shown as lists of properties, and as examples.
import { el } from "../shared/dom.js";
import { formatNumber } from "../shared/format.js";
import { badge } from "../shared/labels.js";

// Bounds that only keep a number within its column are of no interest.
const LARGEST_SHOWN = 1_000_000;

let definitions;

export function useDefinitions(schemas) {
  definitions = schemas;
}

/** Without references, and with "or null" as the flag `nullable`. */
export function resolved({ $ref, anyOf, ...own }) {
  if ($ref) return { ...resolved(definitions[$ref.split("/").at(-1)]), ...own };
  if (!anyOf) return own;
  const choices = anyOf.filter(({ type }) => type !== "null").map(resolved);
  const nullable = choices.length < anyOf.length;
  return { ...(choices.length === 1 ? choices[0] : { choices }), ...own, nullable };
}

export const isFile = ({ contentMediaType }) => contentMediaType === "application/octet-stream";

export function propertiesOf(schema) {
  const { properties = {}, required = [] } = resolved(schema);
  return Object.entries(properties).map(([name, part]) => ({ name, schema: part, required: required.includes(name) }));
}

/** Text in which `backticks` mark code. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));

function typeName(given) {
  const schema = resolved(given);
  const { type, format, choices, items, prefixItems, additionalProperties: values } = schema;
  const fixed = schema.enum ?? ("const" in schema ? [schema.const] : null);
  if (fixed) return fixed.map((value) => JSON.stringify(value)).join(" | ");
  if (isFile(schema)) return "file";
  if (schema.contentSchema) return "JSON";
  if (choices) return choices.map(typeName).join(" | ");
  if (prefixItems) return `[${prefixItems.map(typeName).join(", ")}]`;
  if (items) return `list of ${typeName(items)}`;
  return typeof values === "object" ? `map to ${typeName(values)}` : (format ?? type ?? "any");
}

function notes({ default: usual, minimum, maximum, maxItems }) {
  return [
    maximum < LARGEST_SHOWN && `${formatNumber(minimum ?? 0)} to ${formatNumber(maximum)}`,
    maxItems > 4 && `at most ${formatNumber(maxItems)}`,
    usual && typeof usual !== "object" && `default ${usual}`,
  ].filter(Boolean);
}

/** For a request, it says what is required; for an answer, what may be null. */
export function propertyList(properties, isRequest = true) {
  const row = ({ name, required, schema: given }) => {
    const schema = resolved(given);
    const inner = propertiesOf(schema.items ?? schema.contentSchema ?? schema);
    const type = typeName(schema) + (schema.nullable && !isRequest ? " or null" : "");
    return el(
      "li",
      {},
      el("code", {}, name),
      el("span", { class: "muted small" }, [type, ...notes(schema)].join(", ")),
      isRequest && required && badge("required", "accent"),
      schema.description && el("p", { class: "small" }, prose(schema.description)),
      inner.length > 0 &&
        el("details", {}, el("summary", { class: "muted small" }, `Fields of ${name}`), propertyList(inner, isRequest)),
    );
  };
  return el("ul", { class: "plain-list properties" }, properties.map(row));
}

export function schemaView(schema, isRequest = false) {
  const { description } = resolved(schema);
  const properties = propertiesOf(schema);
  return [isRequest && description && el("p", {}, prose(description)), properties.length > 0 && propertyList(properties, isRequest)];
}

/** The schema's own example, or else the least that it requires. */
export function example(given) {
  const schema = resolved(given);
  const { type, examples, properties, prefixItems } = schema;
  if (examples) return examples[0];
  if (prefixItems) return prefixItems.map(example);
  if (properties) {
    const needed = propertiesOf(schema).filter(({ required }) => required);
    return Object.fromEntries(needed.map(({ name, schema: part }) => [name, example(part)]));
  }
  return schema.enum?.[0] ?? { integer: 1, number: 1, boolean: true, array: [], object: {} }[type] ?? "";
}
