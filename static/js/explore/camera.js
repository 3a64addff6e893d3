// Which part of the map is in view. Places are in cells, and distances on screen in pixels.
import { clamp } from "../shared/geometry.js";

const LARGEST_CELL = 320;
// Pictures thin out by halves, so that none is drawn smaller than this.
const SMALLEST_TILE = matchMedia("(width < 40rem)").matches ? 40 : 52;

export class Camera {
  /** The place in the middle of the view, and a cell's side in pixels. */
  x = 0;
  y = 0;
  scale = 0;

  constructor(view, columns, rows) {
    Object.assign(this, { view, columns, rows });
  }

  get width() { return this.view.clientWidth / this.scale; }
  get height() { return this.view.clientHeight / this.scale; }
  get left() { return this.x - this.width / 2; }
  get top() { return this.y - this.height / 2; }

  /** The side of the block of cells that one picture stands for. */
  get step() { return 2 ** Math.max(Math.ceil(Math.log2(SMALLEST_TILE / this.scale)), 0); }

  /** The scale at which the map leaves none of the view empty. */
  get fillingScale() { return Math.max(...this.#fits()); }

  /** Goes as near to this as the map's edges allow. */
  moveTo(x, y, scale = this.scale) {
    this.scale = this.#allowed(scale);
    const within = (place, span, size) => (span >= size ? size / 2 : clamp(place, span / 2, size - span / 2));
    this.x = within(x, this.width, this.columns);
    this.y = within(y, this.height, this.rows);
  }

  pan(across, down) {
    this.moveTo(this.x - across / this.scale, this.y - down / this.scale);
  }

  /** Keeps `place` where it is on screen. */
  zoom(factor, place = this) {
    const scale = this.#allowed(this.scale * factor);
    const kept = this.scale / scale;
    this.moveTo(place.x + (this.x - place.x) * kept, place.y + (this.y - place.y) * kept, scale);
  }

  placeAt({ clientX, clientY }) {
    const box = this.view.getBoundingClientRect();
    return { x: this.left + (clientX - box.left) / this.scale, y: this.top + (clientY - box.top) / this.scale };
  }

  #fits() {
    return [this.view.clientWidth / this.columns, this.view.clientHeight / this.rows];
  }

  #allowed(scale) {
    return clamp(scale, Math.min(...this.#fits()), LARGEST_CELL);
  }
}
