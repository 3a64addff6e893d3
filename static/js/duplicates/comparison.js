// Two copies laid over each other, lined up so that a crop sits where it was cut from.
import { api, apiUrl } from "../shared/api.js";
import { byId, el, fill } from "../shared/dom.js";
import { errorState, loadingState } from "../shared/states.js";
import { sizeOf } from "./facts.js";

const WHOLE = [0, 0, 1, 1];
const [dialog, stage, wipe] = ["comparison", "stage", "wipe"].map(byId);
const choices = dialog.querySelector("form").elements;
let latest;

export async function compare(first, second) {
  const turn = (latest = {});
  const name = (copy) => el("p", {}, el("strong", {}, copy.path), el("br"), sizeOf(copy));
  fill(byId("comparison-names"), name(first), name(second));
  fill(stage, loadingState());
  choices.zoom.value = 1;
  wipe.value = 50;
  applyChoices();
  if (!dialog.open) dialog.showModal();
  const shown = await sheet(first, second).catch((error) => errorState(error, () => compare(first, second)));
  if (turn === latest) fill(stage, shown);
}

async function sheet(first, second) {
  const { box } = await api.get("duplicates/alignment", { image_id: first.id, other_id: second.id });
  const inner = box ?? WHOLE;
  // Either may be the crop, so the sheet is what the two cover together.
  const [left, top] = [0, 1].map((side) => Math.min(0, inner[side]));
  const [across, down] = [Math.max(1, inner[2]) - left, Math.max(1, inner[3]) - top];
  const layer = (copy, at) =>
    el("img", {
      src: apiUrl(`images/${copy.id}/view`),
      alt: copy.path,
      draggable: "false",
      "--left": (at[0] - left) / across,
      "--top": (at[1] - top) / down,
      "--across": (at[2] - at[0]) / across,
      "--down": (at[3] - at[1]) / down,
    });
  const layers = [layer(first, WHOLE), layer(second, inner)];
  await Promise.all(layers.map((image) => image.decode()));
  const ratio = (first.width * across) / (first.height * down);
  return el("div", { class: "sheet", "--ratio": ratio }, layers[0], el("div", { class: "upper" }, layers[1]));
}

function applyChoices() {
  const isWipe = choices.mode.value === "wipe";
  const middle = [
    (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth,
    (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight,
  ];
  stage.dataset.mode = choices.mode.value;
  stage.style.setProperty("--zoom", choices.zoom.value);
  stage.style.setProperty("--wipe", `${wipe.value}%`);
  stage.scrollTo(
    middle[0] * stage.scrollWidth - stage.clientWidth / 2,
    middle[1] * stage.scrollHeight - stage.clientHeight / 2,
  );
  wipe.disabled = !isWipe;
  byId("comparison-note").textContent = isWipe
    ? "Move the line to go from one picture to the other."
    : "Black is where they agree. Differences, and edges that were cropped away, show bright.";
}

dialog.addEventListener("input", applyChoices);

// A finger scrolls the zoomed picture instead, and has the slider.
stage.addEventListener("pointermove", ({ target, clientX, buttons, pointerType }) => {
  const area = target.closest(".sheet")?.getBoundingClientRect();
  if (!area || !buttons || pointerType === "touch") return;
  wipe.value = (100 * (clientX - area.left)) / area.width;
  stage.style.setProperty("--wipe", `${wipe.value}%`);
});
