// Turning features on and off, and how far each has come.
import { api } from "../shared/api.js";
import { byId, el } from "../shared/dom.js";
import { formatNumber, formatPercent } from "../shared/format.js";
import { badge } from "../shared/labels.js";
import { showError } from "../shared/toast.js";
import { patch, redraw } from "./live.js";
import { action, facts, item, meter, notice } from "./parts.js";

const BADGES = { ready: ["Ready", "good"], filling: ["Filling in", "accent"], unavailable: ["Unavailable", "warning"] };

/** The fraction and the amount of a meter. */
export const outOf = (done, total) => [done / total, `${formatNumber(done)} of ${formatNumber(total)}`];

export function featureProgress({ name, state, download, done, total }) {
  if (download !== null) return meter(`Downloading ${name}`, download, formatPercent(download));
  return state === "filling" && meter(`Computing ${name}`, ...outOf(done, total));
}

export async function refresh() {
  const { items } = await api.get("features");
  const { main, further } = Object.groupBy(items, (feature) => (feature.main ? "main" : "further"));
  patch(byId("main-features"), main.map(row));
  patch(byId("further-features"), further.map(row));
  return items.some(featureProgress);
}

function row(feature) {
  const { name, summary, enabled, required, state, reason } = feature;
  const turn = (on) => api.patch(`features/${name}`, { enabled: on });
  // The switch shows the server's state, so it moves only once the server has answered.
  const onclick = (event) => {
    event.preventDefault();
    turn(!enabled).then(redraw, showError);
  };
  const control = { type: "checkbox", role: "switch", class: "switch", "aria-label": name };
  return item({
    name,
    badges: required ? badge("Always on") : state in BADGES && badge(...BADGES[state]),
    details: [facts(summary), featureProgress(feature), reason && notice("warning", reason)],
    controls: [
      el("span", {}, state === "unavailable" && action("Try again", name, () => turn(true))),
      el("input", { ...control, checked: enabled, disabled: required, onclick }),
    ],
  });
}
