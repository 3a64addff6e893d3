// A form that makes a call, and the curl command that does the same.
import { queryString } from "../shared/api.js";
import { copyButton } from "../shared/copy.js";
import { confirmDialog } from "../shared/dialog.js";
import { byId, el, fill } from "../shared/dom.js";
import { badge } from "../shared/labels.js";
import { guarded } from "../shared/toast.js";
import { example, isFile, propertiesOf, resolved } from "./schema.js";

const JSON_TYPE = "application/json";
const LONGEST_SHOWN = 100_000;

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const labelled = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

function input({ name, required, schema: given }) {
  const schema = resolved(given);
  const type = isFile(schema) ? "file" : "text";
  const value = required && type === "text" && example(schema);
  return el("input", { class: "input", name, type, required, value, spellcheck: "false", autocapitalize: "off" });
}

export function trial(operation) {
  const { parameters = [], requestBody: { content = {} } = {} } = operation;
  const [json, multipart] = [content[JSON_TYPE], content["multipart/form-data"]];
  const text = json && JSON.stringify(example(json.schema), null, 2);
  const controls = {
    parameters: parameters.map(input),
    parts: multipart ? propertiesOf(multipart.schema).map(input) : [],
    json: json && el("textarea", { class: "input", rows: Math.max(text.split("\n").length, 3), spellcheck: "false" }, text),
  };
  const command = el("pre", { tabindex: 0 });
  const result = el("div", { class: "stack", "aria-live": "polite" });
  const oninput = () => fill(command, curl(operation, request(operation, controls)));
  const onsubmit = guarded(() => send(request(operation, controls), result));
  oninput();
  return el(
    "form",
    { class: "stack trial", oninput, onsubmit },
    el("h3", {}, "Try it"),
    el("div", { class: "trial-fields" }, [...controls.parameters, ...controls.parts].map((each) => labelled(each.name, each))),
    json && labelled("Body", controls.json),
    command,
    el("div", { class: "row" }, el("button", { class: "button primary" }, "Send"), copyButton("Copy the command", command)),
    result,
  );
}

function request({ method, path, parameters = [] }, controls) {
  const values = Object.fromEntries(controls.parameters.map(({ name, value }) => [name, value]));
  const query = Object.fromEntries(parameters.filter((each) => each.in === "query").map(({ name }) => [name, values[name]]));
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name]) || name.toUpperCase());
  return {
    method,
    url: new URL(`.${filled}${queryString(query)}`, document.baseURI).href,
    json: controls.json?.value,
    parts: controls.parts
      .filter(({ value, required }) => value || required)
      .map(({ name, files, value }) => [name, files ? (files[0] ?? new File([], "FILE")) : value]),
  };
}

function curl(operation, { method, url, json, parts }) {
  const answersWithFile = Object.keys(operation.responses[200]?.content ?? {}).some((type) => !/json$|plain$/.test(type));
  const part = ([name, value]) =>
    value instanceof File
      ? `-F ${quoted(`${name}=@${/^[\w.-]+$/.test(value.name) ? value.name : JSON.stringify(value.name)}`)}`
      : `--form-string ${quoted(`${name}=${value}`)}`;
  return [
    `curl${method === "GET" ? "" : ` -X ${method}`} ${quoted(url)}`,
    operation.security && '-H "Authorization: Bearer $KEY"',
    json && `-H 'Content-Type: ${JSON_TYPE}'`,
    json && `--data-raw ${quoted(json.replace(/\s*\n\s*/g, " "))}`,
    ...parts.map(part),
    answersWithFile && "-o OUTPUT",
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

async function send({ method, url, json, parts }, result) {
  const warning = { title: "Send this call?", body: "It is carried out for real.", confirm: "Delete", danger: true };
  if (method === "DELETE" && !(await confirmDialog(warning))) return;
  const key = byId("key").value.trim();
  const headers = { ...(key && { Authorization: `Bearer ${key}` }), ...(json && { "Content-Type": JSON_TYPE }) };
  const form = new FormData();
  for (const part of parts) form.append(...part);
  const response = await fetch(url, { method, headers, body: parts.length ? form : json });
  const status = badge(`${response.status} ${response.statusText}`, response.ok ? "good" : "danger");
  fill(result, el("p", {}, status), await shown(response));
}

async function shown(response) {
  const blob = await response.blob();
  if (!blob.size) return null;
  const isJson = /json$/.test(blob.type);
  if (isJson || blob.type.startsWith("text/plain")) {
    const text = isJson ? JSON.stringify(JSON.parse(await blob.text()), null, 2) : await blob.text();
    return el("pre", { class: "answer", tabindex: 0 }, text.slice(0, LONGEST_SHOWN), text.length > LONGEST_SHOWN && "…");
  }
  const href = URL.createObjectURL(blob);
  if (blob.type === "image/jpeg") return el("img", { class: "answer", src: href, alt: "The answer" });
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1] ?? "answer";
  return el("a", { href, download: name }, `Save ${name}`);
}
