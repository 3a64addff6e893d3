// The pictures in view: fetched for each part and zoom, and kept while they still apply.
import { api } from "../shared/api.js";
import { el, fill } from "../shared/dom.js";

const key = (x, y, step) => `${x},${y},${step}`;

export class Tiles {
  #layer;
  #path;
  #shown = new Map();
  #part;
  #loading;

  constructor(layer, clustering) {
    this.#layer = fill(layer);
    this.#path = `clusterings/${clustering.id}/map`;
  }

  /** The picture that covers a cell, once it has been fetched at this step. */
  at({ x, y }, step) {
    return this.#shown.get(key(x - (x % step), y - (y % step), step))?.picture;
  }

  /** Resolves once they match the camera. One request is under way at a time. */
  follow(camera) {
    return (this.#loading ??= this.#catchUp(camera).finally(() => (this.#loading = null)));
  }

  /** Outlines a picture and fades the clusters other than `cluster`. */
  highlight(selected, cluster) {
    for (const { picture, element } of this.#shown.values()) {
      element.classList.toggle("selected", picture === selected);
      element.classList.toggle("aside", Boolean(cluster) && picture.cluster !== cluster);
    }
  }

  async #catchUp(camera) {
    for (let part; JSON.stringify((part = partInView(camera))) !== this.#part; ) {
      const { items } = await api.get(this.#path, part);
      this.#part = JSON.stringify(part);
      this.#draw(items, part.step);
    }
  }

  #draw(pictures, step) {
    const old = this.#shown;
    this.#shown = new Map();
    for (const picture of pictures) {
      const place = key(picture.x, picture.y, step);
      const kept = old.get(place)?.picture.id === picture.id && old.get(place);
      if (kept) old.delete(place);
      this.#shown.set(place, kept || this.#add(picture, step));
    }
    for (const { picture, element } of this.#shown.values()) {
      const differs = (x, y) => (this.at({ x, y }, step) ?? picture).cluster !== picture.cluster;
      element.classList.toggle("border-right", differs(picture.x + step, picture.y));
      element.classList.toggle("border-below", differs(picture.x, picture.y + step));
    }
    // Loaded pictures lie beneath the new ones until those arrive; the others stop loading.
    for (const { element } of old.values()) {
      element.classList.remove("selected");
      element.querySelector("img:not(.loaded)")?.removeAttribute("src");
    }
    const arrivals = [...this.#shown.values()].map((tile) => tile.arrival);
    Promise.all(arrivals).then(() => old.forEach(({ element }) => element.remove()));
  }

  #add(picture, step) {
    const image = el("img", { src: picture.thumbnail_url, alt: "" });
    const element = el("div", { class: "map-tile", "--x": picture.x, "--y": picture.y, "--step": step }, image);
    this.#layer.append(element);
    const arrival = image.decode().then(() => image.classList.add("loaded"), () => {});
    return { picture, element, arrival };
  }
}

/** With a tile to spare on each side. */
function partInView({ left, top, width, height, step }) {
  const start = (place) => Math.max(Math.floor(place / step) - 1, 0) * step;
  const span = (cells) => (Math.ceil(cells / step) + 3) * step;
  return { x: start(left), y: start(top), width: span(width), height: span(height), step };
}
