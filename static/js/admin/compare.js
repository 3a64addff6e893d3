// Two versions' results for one query, side by side. The address holds all three.
import { api, apiUrl, queryString } from "../shared/api.js";
import { byId, el, fill } from "../shared/dom.js";
import { badge } from "../shared/labels.js";
import { pictureTile } from "../shared/pictures.js";
import { emptyState, errorState, loadingState } from "../shared/states.js";
import { guarded, toast } from "../shared/toast.js";
import { isRunning, learnerName } from "./versions.js";

const RESULTS = 30;
const sides = ["left", "right"].map((side) => ({ select: byId(`${side}-version`), results: byId(`${side}-results`) }));

/** `image` or `upload`, as in the address. */
let query;
/** The pictures that "Another picture" has yet to show. */
let untried = [];

export async function open(parameters) {
  const usable = (await api.get("metrics")).items.filter((each) => each.usable && !isRunning(each));
  const active = usable.find(({ status }) => status === "active") ?? usable.at(-1);
  const named = (key) => usable.find(({ version }) => version === Number(parameters.get(key)));
  const left = named("version") ?? (active.version === 1 ? usable[0] : usable.at(-1));
  for (const [at, chosen] of [left, named("against") ?? active].entries()) {
    fill(sides[at].select, usable.map((each) => option(each, each === chosen)));
  }
  const [image, upload] = [Number(parameters.get("image")), parameters.get("upload")];
  show(upload ? { upload } : { image: image || (await anotherPicture()) });
}

function option(each, selected) {
  const note = { active: ", active", rejected: ", rejected" }[each.status];
  return el("option", { value: each.version, selected }, `Version ${each.version} (${learnerName(each)}`, note, ")");
}

async function anotherPicture() {
  if (!untried.length) {
    // Ids are about as many as pictures, so a cursor reaches any part of a large collection.
    const { images } = await api.get("status");
    const cursor = Math.floor(Math.random() * Math.max(images - RESULTS, 0));
    untried = (await api.get("images", { cursor, limit: images > RESULTS ? 1 : RESULTS })).items;
  }
  return untried.shift()?.id;
}

function address(wanted) {
  const [version, against] = sides.map(({ select }) => select.value);
  return `admin#compare${queryString({ version, against, ...wanted })}`;
}

async function show(wanted) {
  query = wanted;
  const { image, upload } = wanted;
  fill(byId("overlap"));
  if (!image && !upload) {
    fill(sides[0].results, emptyState({ title: "No pictures yet", detail: "Add a folder first." }));
    return;
  }
  if (location.hash.startsWith("#compare")) history.replaceState(null, "", address(wanted));
  const src = apiUrl(upload ? `uploads/${encodeURIComponent(upload)}/thumbnail` : `images/${image}/thumbnail`);
  fill(byId("compare-picture"), el("img", { class: "thumb", src, alt: "Query picture" }));
  const rankings = await Promise.all(
    sides.map(({ select, results }) => {
      fill(results, loadingState());
      const body = { image_id: image, upload_id: upload, metric: Number(select.value), limit: RESULTS };
      return api.post("search", body).catch((error) => ({ error, results: [] }));
    }),
  );
  if (query === wanted) draw(rankings);
}

function draw(rankings) {
  const [left, right] = rankings.map(({ results }) => new Set(results.map(({ id }) => id)));
  const shared = left.intersection(right);
  const tile = (picture, at) => {
    const element = pictureTile(picture, badge(at + 1));
    element.classList.toggle("only", !shared.has(picture.id));
    element.querySelector("a").href = address({ image: picture.id });
    return element;
  };
  for (const [at, { error, results }] of rankings.entries()) {
    const grid = el("ol", { class: "picture-grid" }, results.map(tile));
    fill(sides[at].results, error ? errorState(error, () => show({ ...query })) : grid);
  }
  if (left.size && right.size) {
    const rest = shared.size < left.size && " The others have a blue number.";
    fill(byId("overlap"), `${shared.size} of the first ${left.size} results are on both sides.`, rest);
  }
}

async function find({ target: form }) {
  const { items } = await api.get("images", { q: form.elements.words.value });
  if (!items.length) return toast("No picture matches those words.", { tone: "warning" });
  untried = items;
  await show({ image: await anotherPicture() });
}

async function useFile({ target: input }) {
  const [file] = input.files;
  input.value = "";
  await show({ upload: (await api.upload("uploads", file)).upload_id });
}

byId("compare-find").addEventListener("submit", guarded(find));
byId("compare-next").addEventListener("click", guarded(async () => show({ image: await anotherPicture() })));
byId("compare-upload").addEventListener("click", () => byId("compare-file").click());
byId("compare-file").addEventListener("change", guarded(useFile));
for (const { select } of sides) select.addEventListener("change", () => show({ ...query }));
