// The page's state as a URL, and back.
import { queryString } from "../shared/api.js";

const TEXT_FILTERS = ["folder", "taken_from", "taken_to", "orientation"];
const NUMBER_FILTERS = ["min_side", "max_side", "cluster"];

const withoutBlanks = (entries) => Object.fromEntries(entries.filter(([, value]) => value));

/** The API's filter, from a URL's parameters or a form's data. */
export function readFilter(parameters) {
  const fields = parameters.getAll("field").map((pair) => pair.split(/=(.*)/s, 2));
  return withoutBlanks([
    ...TEXT_FILTERS.map((key) => [key, parameters.get(key)]),
    ...NUMBER_FILTERS.map((key) => [key, Number(parameters.get(key))]),
    ["fields", fields.length && withoutBlanks(fields)],
  ]);
}

/** The API's filter as query parameters. */
export function filterParameters({ fields, ...rest }) {
  return { ...rest, field: Object.entries(fields ?? {}).map((pair) => pair.join("=")) };
}

export function readAddress(url) {
  const parameters = url.searchParams;
  const number = (key) => Number(parameters.get(key)) || null;
  const [query] = [
    { image_id: number("image") },
    { upload_id: parameters.get("upload") },
    { text: parameters.get("text") },
  ].filter((candidate) => Object.values(candidate)[0]);
  return {
    query,
    session: parameters.get("session"),
    browsing: parameters.get("view") === "collection",
    filter: readFilter(parameters),
    find: parameters.get("q") ?? "",
    metric: number("metric"),
    open: parameters.get("open") === "query" ? "query" : number("open"),
  };
}

export function writeAddress({ search, browsing, filter, find, metric, open }) {
  return `./${queryString({
    image: search?.query.image_id,
    upload: search?.query.upload_id,
    text: search?.query.text,
    session: search?.sessionId,
    view: search && browsing ? "collection" : null,
    ...filterParameters(filter),
    q: find,
    metric,
    open,
  })}`;
}
