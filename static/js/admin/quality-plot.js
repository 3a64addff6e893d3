// Held-out quality by version. Each run is judged on the log of its time, and so is shown beside
// what untrained search scored on the same sessions.
import { el, svg } from "../shared/dom.js";
import { formatPercent } from "../shared/format.js";

const MOST_VERSIONS = 24;
const MOST_LABELS = 8;
const STEPS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.25];
const LEGEND = { active: "Active", inactive: "Not in use", rejected: "Rejected", untrained: "Untrained, on the same sessions" };

const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;

const summary = ({ version, quality, untrained_quality: untrained }) =>
  `Version ${version}: ${formatPercent(quality, 1)}, untrained ${formatPercent(untrained, 1)}`;

/** Round values that enclose all the scores, with room above them for a label. */
function ticksFor(scores) {
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const step = STEPS.find((size) => (most - least) / size <= 4);
  const first = Math.max(Math.floor(least / step - 0.2), 0);
  const last = Math.min(Math.ceil(most / step + 0.2), Math.round(1 / step));
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
}

export function qualityPlot(versions) {
  const runs = versions.filter(({ quality }) => quality !== null).slice(0, MOST_VERSIONS).reverse();
  if (!runs.length) return el("p", { class: "state muted" }, "The first run with enough feedback starts this plot.");
  const ticks = ticksFor(runs.flatMap((run) => [run.quality, run.untrained_quality]));
  const y = (score) => percent((ticks.at(-1) - score) / (ticks.at(-1) - ticks[0]));
  const rule = (tick) => [
    svg("line", { class: "rule", x2: "100%", y1: y(tick), y2: y(tick) }),
    svg("text", { x: -8, y: y(tick) }, formatPercent(tick)),
  ];
  const column = (run, at) => {
    const x = percent((at + 0.5) / runs.length);
    const [learned, untrained] = [y(run.quality), y(run.untrained_quality)];
    const isLabelled = (runs.length - 1 - at) % Math.ceil(runs.length / MOST_LABELS) === 0;
    return svg(
      "g",
      {},
      svg("title", {}, summary(run)),
      svg("line", { x1: x, x2: x, y1: learned, y2: untrained }),
      svg("circle", { class: "dot untrained", cx: x, cy: untrained, r: 2.5 }),
      svg("circle", { class: `dot ${run.status}`, cx: x, cy: learned, r: 4.5 }),
      run.status === "active" && svg("text", { class: "value", x, y: learned, dy: -11 }, formatPercent(run.quality, 1)),
      isLabelled && svg("text", { x, y: "100%", dy: 20 }, `v${run.version}`),
    );
  };
  const label = `Held-out quality. ${runs.map(summary).join(". ")}`;
  const key = ([kind, meaning]) => el("li", {}, el("span", { class: `dot ${kind}` }), meaning);
  return [
    svg("svg", { class: "quality-plot", role: "img", "aria-label": label }, ticks.map(rule), runs.map(column)),
    el("ul", { class: "plain-list row legend muted small" }, Object.entries(LEGEND).map(key)),
  ];
}
