// The filters in force, each of which a click removes.
import { api } from "../shared/api.js";
import { byId, el, fill, icon } from "../shared/dom.js";
import { formatDate, formatNumber } from "../shared/format.js";
import { on } from "./events.js";
import { go, visit } from "./navigation.js";

const LABELS = {
  folder: (path) => ["Folder", path],
  orientation: (shape) => ["Orientation", shape],
  taken_from: (day) => ["From", formatDate(day)],
  taken_to: (day) => ["Until", formatDate(day)],
  min_side: (pixels) => ["At least", `${formatNumber(pixels)} px`],
  max_side: (pixels) => ["At most", `${formatNumber(pixels)} px`],
  cluster: (id) => ["Cluster", clusterName(id)],
};

let drawn;

function without(object, key) {
  return Object.fromEntries(Object.entries(object).filter(([name]) => name !== key));
}

function clusterName(id) {
  const label = new Text(id);
  // The number will do for a cluster that has no name, or is gone.
  api.get(`clusters/${id}`).then(({ name }) => (label.data = name || id), () => {});
  return label;
}

function chip([name, value], changes) {
  const remove = () => {
    go(changes);
    byId("open-filters").focus();
  };
  const label = el("span", { class: "truncate" }, el("span", { class: "chip-name" }, `${name} `), value);
  return el("li", {}, el("button", { class: "chip", title: "Remove", onclick: remove }, label, icon("close")));
}

function draw() {
  const { filter, find } = visit;
  if (drawn?.filter === filter && drawn.find === find) return;
  drawn = { filter, find };
  const { fields = {}, ...plain } = filter;
  const withoutField = (name) => {
    const rest = without(fields, name);
    return Object.keys(rest).length ? { ...plain, fields: rest } : plain;
  };
  fill(
    byId("chips"),
    Boolean(find) && chip(["Contains", find], { find: "" }),
    Object.entries(plain).map(([key, value]) => chip(LABELS[key](value), { filter: without(filter, key) })),
    Object.entries(fields).map((field) => chip(field, { filter: withoutField(field[0]) })),
  );
  byId("open-filters").classList.toggle("in-use", Object.keys(filter).length > 0);
}

on("visit", draw);
