// The form in which filters are chosen.
import { api } from "../shared/api.js";
import { byId, el, fill } from "../shared/dom.js";
import { showError } from "../shared/toast.js";
import { readFilter } from "./address.js";
import { chosenFolder, chooseFolder } from "./folder-picker.js";
import { go, visit } from "./navigation.js";

const sheet = byId("filters");
const form = byId("filter-form");
const fieldInputs = byId("catalogue-fields");

function open() {
  const { filter } = visit;
  for (const name of ["taken_from", "taken_to", "min_side", "max_side"]) {
    form.elements[name].value = filter[name] ?? "";
  }
  for (const radio of form.elements.orientation) radio.checked = radio.value === (filter.orientation ?? "");
  chooseFolder(filter.folder ?? "");
  fill(fieldInputs);
  sheet.showModal();
  api.get("fields").then(({ items }) => fill(fieldInputs, items.map(fieldInput)), showError);
}

function fieldInput({ name, values }, index) {
  const list = `field-values-${index}`;
  const value = new Map(Object.entries(visit.filter.fields ?? {})).get(name);
  return el(
    "div",
    {},
    el(
      "label",
      { class: "field" },
      el("span", { class: "truncate" }, name),
      el("input", { class: "input", "data-field": name, list, value, placeholder: "Any", autocomplete: "off" }),
    ),
    el("datalist", { id: list }, values.map((option) => el("option", { value: option }))),
  );
}

function apply() {
  const data = new FormData(form);
  data.set("folder", chosenFolder);
  data.set("cluster", visit.filter.cluster ?? "");
  const typed = [...fieldInputs.querySelectorAll("input")].map((input) => [input.dataset.field, input.value]);
  for (const [name, value] of new Map([...Object.entries(visit.filter.fields ?? {}), ...typed])) {
    if (value) data.append("field", `${name}=${value}`);
  }
  go({ filter: readFilter(data) });
}

byId("open-filters").addEventListener("click", open);
form.addEventListener("submit", apply);
byId("clear-filters").addEventListener("click", () => {
  sheet.close();
  go({ filter: {} });
});
