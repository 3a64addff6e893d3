// Calls to the REST API. Paths are relative to api/v1; a failure is an ApiError fit to show.
import { el } from "./dom.js";

class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Search parameters without the empty values; an array repeats its key. */
export function queryString(parameters) {
  const pairs = Object.entries(parameters)
    .flatMap(([key, value]) => [value].flat().map((item) => [key, item]))
    .filter(([, value]) => (value ?? "") !== "");
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const apiUrl = (path, parameters = {}) => `api/v1/${path}${queryString(parameters)}`;

async function send(method, url, body) {
  const options = { method, body };
  if (body !== undefined && !(body instanceof FormData)) {
    options.body = JSON.stringify(body);
    options.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(url, options).catch(() => {
    throw new ApiError(0, "The server cannot be reached.");
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? problem.title ?? `The server answered ${response.status}.`;
  throw new ApiError(response.status, message);
}

async function call(method, url, body) {
  const text = await (await send(method, url, body)).text();
  return text ? JSON.parse(text) : null;
}

function formWith(file) {
  const form = new FormData();
  form.append("file", file);
  return form;
}

export const api = {
  get: (path, parameters) => call("GET", apiUrl(path, parameters)),
  post: (path, body) => call("POST", apiUrl(path), body),
  put: (path, body) => call("PUT", apiUrl(path), body),
  patch: (path, body) => call("PATCH", apiUrl(path), body),
  delete: (path, parameters) => call("DELETE", apiUrl(path, parameters)),

  /** Posts a File as the multipart field `file`. */
  upload: (path, file) => call("POST", apiUrl(path), formWith(file)),

  /** Uploads a File to the collection. `isNew` is false if its content was there already. */
  async addPicture(file) {
    const response = await send("POST", apiUrl("images"), formWith(file));
    return { ...(await response.json()), isNew: response.status === 201 };
  },

  /** Posts `body` and saves the answer as a file. For a GET, a plain link does it. */
  async download(path, body, fileName) {
    const response = await send("POST", apiUrl(path), body);
    const href = URL.createObjectURL(await response.blob());
    el("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};
