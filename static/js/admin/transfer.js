// Importing fields and feedback, and what came of it. The exports are plain links.
import { api } from "../shared/api.js";
import { byId, el, fill } from "../shared/dom.js";
import { formatNumber, plural } from "../shared/format.js";
import { guarded } from "../shared/toast.js";
import { facts, notice } from "./parts.js";

function importing(kind, describe) {
  const submit = async ({ target: form, submitter }) => {
    const data = new FormData(form);
    if (submitter?.name) data.set(submitter.name, submitter.value);
    const report = fill(byId(`${kind}-report`), notice(null, `Reading ${data.get("file").name}…`));
    try {
      fill(report, describe(await api.post(`imports/${kind}`, data), data));
    } catch (error) {
      // Browsers refuse to send a file that was saved again after it was chosen.
      const advice = error.status === 0 && " If the file has changed, choose it again.";
      fill(report, notice("danger", error.message, advice));
    }
  };
  byId(`import-${kind}`).addEventListener("submit", guarded(submit));
}

function table(label, headings, rows) {
  const cells = (tag, values) => el("tr", {}, values.map((value) => el(tag, {}, value)));
  return el(
    "div",
    { class: "table-scroll", tabindex: 0, role: "region", "aria-label": label },
    el("table", { class: "table small" }, el("thead", {}, cells("th", headings)), el("tbody", {}, rows.map((row) => cells("td", row)))),
  );
}

const counted = (count, words) => count > 0 && `${formatNumber(count)} ${words}`;

importing("fields", (report, data) => {
  const { rows, matched, problems, key_column: key, skipped_columns: skipped } = report;
  const share = `${formatNumber(matched)} of ${plural(rows, "row")}`;
  const outcome = data.has("dry_run") ? `${share} would be imported. Nothing has changed.` : `Imported ${share}.`;
  return [
    notice(matched === rows ? "good" : "warning", outcome),
    facts(
      `Matched by “${key}”`,
      counted(report.unmatched, "matched nothing"),
      counted(report.ambiguous, "matched several pictures"),
      counted(report.conflicting, "in conflict"),
    ),
    facts(`Fields: ${report.fields.join(", ") || "none"}`, skipped.length && `Built in, so skipped: ${skipped.join(", ")}`),
    problems.length > 0 &&
      table("Rows that were left out", ["Line", key, "Why it was left out"], problems.map((row) => [row.line, row.key, row.detail])),
    problems.length < rows - matched && facts(`Only the first ${formatNumber(problems.length)} are listed.`),
  ];
});

importing("feedback", (report) => {
  const { added, updated, unchanged, skipped, unmatched_pictures: pictures } = report;
  const others = [counted(updated, "updated"), counted(unchanged, "already here"), counted(skipped, "skipped")];
  const unmatched =
    `Not in this collection: ${plural(pictures, "picture")}, with ${plural(report.unmatched_marks, "mark")}. ` +
    "Import the log again once they are indexed.";
  return [
    notice("good", [`${plural(added, "session")} added`, ...others].filter(Boolean).join(", "), "."),
    pictures > 0 && [
      notice("warning", unmatched),
      table("Pictures that matched nothing", ["SHA-256 of the file"], report.unmatched_sha256.map((digest) => [el("code", {}, digest)])),
    ],
  ];
});
