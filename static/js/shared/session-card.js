// A feedback session as a card. Its styles are in css/session-card.css.
import { el, icon } from "./dom.js";
import { formatNumber } from "./format.js";
import { badge, when } from "./labels.js";
import { thumb } from "./pictures.js";

const MOST_THUMBS = 14;

/** An item of a <ul class="session-list">. `actions` are elements to put beside Resume. */
export function sessionCard(session, { showContributor = false, actions } = {}) {
  const relevant = session.judgements.filter((mark) => mark.relevant);
  const irrelevant = session.judgements.filter((mark) => !mark.relevant);
  const marks = [...relevant, ...irrelevant];
  const resume = { class: "button small", href: `./?session=${encodeURIComponent(session.id)}` };
  return el(
    "li",
    { class: "card session-card" },
    queryPreview(session),
    el(
      "div",
      { class: "row" },
      when(session.updated_at),
      showContributor && el("span", { class: "muted" }, `by ${session.contributor}`),
      badge([icon("check"), `${formatNumber(relevant.length)} relevant`], "good"),
      badge([icon("close"), `${formatNumber(irrelevant.length)} irrelevant`], "danger"),
      session.excluded && badge("Left out of training", "warning"),
    ),
    el("div", { class: "row session-actions" }, actions, el("a", resume, session.editable ? "Resume" : "Open")),
    el(
      "div",
      { class: "session-marks" },
      marks.slice(0, MOST_THUMBS).map((mark) => thumb(mark, mark.relevant ? "relevant" : "irrelevant")),
    ),
  );
}

function queryPreview({ query, query_thumbnail_url: src }) {
  if (src) return el("img", { class: "session-query", loading: "lazy", src, alt: "Query picture" });
  const words = query.text ? el("q", {}, query.text) : "Picture deleted";
  return el("p", { class: "session-query" }, el("span", {}, words));
}
