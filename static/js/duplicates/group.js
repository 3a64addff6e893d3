// A group of copies as a card, with what can be done about them.
import { api } from "../shared/api.js";
import { button, el, fill, icon } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { badge } from "../shared/labels.js";
import { guarded, showError, toast } from "../shared/toast.js";
import { compare } from "./comparison.js";
import { placeList, sizeOf } from "./facts.js";
import { confirmRemoval } from "./removal.js";

/** `onChange()` follows each decision, and `reload()` starts the list afresh. */
export function groupCard({ images, size }, { onChange, reload }) {
  const card = el("li", { class: "card stack group", tabindex: -1 });
  const unseen = size - images.length;
  const action = (label, run, options) => button(label, guarded(run), options);

  function drop(copies) {
    images = images.filter((copy) => !copies.includes(copy));
    const list = card.parentElement;
    const heir = images.length > 1 ? card : (card.nextElementSibling ?? list);
    heir?.focus({ preventScroll: true });
    if (images.length > 1) return draw();
    card.remove();
    if (unseen || !list?.children.length) reload();
  }

  async function remove(copies) {
    const heir = images.find((copy) => !copies.includes(copy));
    if (!(await confirmRemoval(copies, heir))) return;
    for (const copy of copies) {
      await api.delete(`images/${copy.id}`, { heir: heir.id });
      drop([copy]);
    }
    onChange();
    toast(`Removed ${plural(copies.length, "picture")} from the collection.`, { tone: "good" });
  }

  async function dismiss(copies) {
    const { id } = await api.post("duplicates/dismissals", { image_ids: copies.map((copy) => copy.id) });
    drop(copies);
    onChange();
    const undo = () => api.delete(`duplicates/dismissals/${id}`).then(onChange).then(reload, showError);
    toast("Kept apart from now on.", { tone: "good", action: { label: "Undo", run: undo } });
  }

  function copyItem(copy, place) {
    const [best, second] = images;
    return el(
      "li",
      { class: "copy" },
      el(
        "button",
        { class: "copy-picture", onclick: () => compare(best, place ? copy : second) },
        el("img", { loading: "lazy", src: copy.thumbnail_url, alt: `Compare ${copy.path}` }),
      ),
      el("p", { class: "row copy-facts" }, sizeOf(copy), !place && badge([icon("check"), "Best"], "good")),
      placeList(copy),
      el(
        "div",
        { class: "row copy-actions" },
        action("Remove", () => remove([copy]), { kind: "small danger" }),
        images.length + unseen > 2 && action("Not a duplicate", () => dismiss([copy]), { kind: "small quiet" }),
      ),
    );
  }

  function draw() {
    const count = plural(images.length + unseen, "copy", "copies");
    fill(
      card,
      el(
        "div",
        { class: "card-header" },
        el("h2", {}, unseen ? `${count}, the largest ${images.length} shown` : count),
        el(
          "div",
          { class: "row" },
          action("Not duplicates", () => dismiss(images), { kind: "small" }),
          action("Keep only the best", () => remove(images.slice(1)), { kind: "small" }),
        ),
      ),
      el("ul", { class: "plain-list copies" }, images.map(copyItem)),
    );
  }

  draw();
  return card;
}
