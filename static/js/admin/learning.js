// Retraining, and the versions that it leaves.
import { api } from "../shared/api.js";
import { byId, el, fill } from "../shared/dom.js";
import { formatPercent, plural } from "../shared/format.js";
import { badge, when } from "../shared/labels.js";
import { changing, patch, redraw } from "./live.js";
import { action, facts, item, meter, notice } from "./parts.js";
import { qualityPlot } from "./quality-plot.js";
import { STATUSES, isRunning, learnerName } from "./versions.js";

const NEWEST_SHOWN = 8;

let learners;
let showsAll = false;
/** The last run that was seen going on. Its outcome stays on show. */
let watched;

export async function open() {
  if (learners) return;
  learners = (await api.get("learners")).items;
  // Naming a learner goes round the gate, so the default is asked for by no name.
  const option = ({ name, default: isDefault }) =>
    el("option", { value: isDefault ? "" : name, selected: isDefault }, name, isDefault && " (recommended)");
  fill(byId("learner"), learners.map(option));
  describeLearner();
}

export async function refresh() {
  const [status, { items: versions }] = await Promise.all([api.get("status"), api.get("metrics")]);
  const active = versions.find((each) => each.status === "active");
  const running = versions.findLast(isRunning);
  watched = running?.version ?? watched;
  if (active) drawActive(active, status.sessions);
  patch(byId("run"), runNotice(versions.find(({ version }) => version === watched)));
  patch(byId("quality"), qualityPlot(versions));
  const shown = versions.filter((each, at) => showsAll || at < NEWEST_SHOWN || each === active || each.version === 1);
  patch(byId("versions"), shown.map((each) => row(each, active)));
  byId("all-versions").hidden = shown.length === versions.length;
  return Boolean(running);
}

function describeLearner() {
  const { description, default: isDefault } = learners[byId("learner").selectedIndex];
  const outcome = isDefault ? "It goes live only if it does better on held-out sessions." : "It goes live as asked.";
  byId("learner-note").textContent = `${description}. ${outcome}`;
}

function drawActive(active, logged) {
  const learned = active.sessions ? `It learned from ${plural(active.sessions, "session")}. ` : "";
  patch(
    byId("serving"),
    el("h2", {}, `Searches use version ${active.version} (${learnerName(active)})`),
    el("p", {}, learned, `The log holds ${plural(logged, "session")}.`),
  );
  const { feature_weights: weights, features } = active;
  const shares = features.length === 1 ? [[features[0], 1]] : Object.entries(weights);
  const bars = shares.map(([name, share]) => meter(name, share, formatPercent(share, 1)));
  patch(byId("weights"), el("div", { class: "stack" }, bars));
}

function runNotice(run) {
  if (!run) return null;
  const { outcome, tone } = STATUSES[run.status];
  return notice(isRunning(run) ? null : tone || "good", el("strong", {}, `Version ${run.version} ${outcome}`), " ", run.reason);
}

function row(each, active) {
  const { version, status, reason, usable, features, sessions, quality } = each;
  const { label, tone } = STATUSES[status];
  const name = `Version ${version}`;
  const activate = () => api.post(`metrics/${version}/activate`);
  const verb = status === "rejected" ? "Use anyway" : version < active?.version ? "Roll back" : "Use";
  const compare = { class: "button small", href: `admin#compare?version=${version}`, "aria-label": `Compare: ${name}` };
  return item({
    name,
    badges: label && badge(label, tone),
    details: [
      reason && el("p", {}, reason),
      facts(
        learnerName(each),
        features.join(" + "),
        sessions !== null && plural(sessions, "session"),
        quality !== null && `quality ${formatPercent(quality, 1)}, untrained ${formatPercent(each.untrained_quality, 1)}`,
        !usable && features.length && "needs a feature that is off or has changed",
        version > 1 && when(each.finished_at ?? each.created_at),
      ),
    ],
    controls: usable && each !== active && !isRunning(each) && [el("a", compare, "Compare"), action(verb, name, activate)],
  });
}

async function retrain() {
  ({ version: watched } = await api.post("metrics", { learner: byId("learner").value || null }));
}

byId("retrain").addEventListener("submit", changing(retrain));
byId("learner").addEventListener("change", describeLearner);
byId("all-versions").addEventListener("click", () => {
  showsAll = true;
  redraw();
});
