// An SVG that pans under one finger and zooms under two. Places are in the picture's own pixels.

const TAP_SLIP = 10; // screen pixels that a finger may move in a tap
const MOST_ZOOM = 24; // times the whole view: one piece in 5,000 is then as large as a thumb
const WHEEL = 500; // units of a mouse wheel that zoom by e

export class Viewer {
  #size = [1, 1];
  #middle = [0.5, 0.5];
  #zoom = 1;
  #fingers = new Map();
  #slip = 0;

  constructor(svg, tapped, moved = () => {}) {
    Object.assign(this, { svg, moved });
    svg.addEventListener("pointerdown", (event) => {
      this.#slip = this.#fingers.size ? Infinity : 0;
      this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
      svg.setPointerCapture(event.pointerId);
    });
    svg.addEventListener("pointermove", (event) => this.#drag(event));
    svg.addEventListener("pointercancel", (event) => this.#fingers.delete(event.pointerId));
    svg.addEventListener("pointerup", (event) => {
      if (this.#fingers.delete(event.pointerId) && this.#slip < TAP_SLIP) tapped(this.#at([event.clientX, event.clientY]));
    });
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      const at = [event.clientX, event.clientY];
      this.#carry(at, at, Math.exp(-event.deltaY / WHEEL));
    });
  }

  // The whole of a picture of this width and height.
  reset(size) {
    this.#size = size;
    this.#zoom = 1;
    this.#apply();
  }

  // Pan, if this place is out of sight.
  reveal(place) {
    if (place.some((at, axis) => Math.abs(at - this.#middle[axis]) > (0.4 * this.#size[axis]) / this.#zoom)) {
      this.#middle = place;
      this.#apply();
    }
  }

  // Centre on a place, with at least this many pixels of the screen for each of the picture's, or `exactly`.
  closeOn(place, scale = 0, exactly = false) {
    const { width, height } = this.svg.getBoundingClientRect(), whole = Math.min(width / this.#size[0], height / this.#size[1]);
    this.#zoom = Math.min(Math.max(exactly ? 1 : this.#zoom, whole ? scale / whole : 1), MOST_ZOOM);
    this.#middle = place;
    this.#apply();
  }

  // The left, top, width and height of what is in view, or null if all of it is.
  get window() {
    if (this.#zoom === 1 || !this.svg.getScreenCTM()) return null;
    const { left, top, right, bottom } = this.svg.getBoundingClientRect(), [from, to] = [this.#at([left, top]), this.#at([right, bottom])];
    return [...from, to[0] - from[0], to[1] - from[1]];
  }

  #at([x, y]) {
    const point = new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  #grip() {
    const [one, other = one] = this.#fingers.values();
    return { at: [0, 1].map((axis) => (one[axis] + other[axis]) / 2), span: Math.hypot(one[0] - other[0], one[1] - other[1]) };
  }

  #drag(event) {
    if (!this.#fingers.has(event.pointerId)) return;
    const before = this.#grip();
    this.#fingers.set(event.pointerId, [event.clientX, event.clientY]);
    const after = this.#grip();
    this.#slip += Math.hypot(after.at[0] - before.at[0], after.at[1] - before.at[1]);
    this.#carry(before.at, after.at, before.span && after.span ? after.span / before.span : 1);
  }

  // Zoom, and bring what lay under one point of the screen under another.
  #carry(from, to, factor) {
    const held = this.#at(from);
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1), MOST_ZOOM);
    this.#apply();
    const under = this.#at(to);
    this.#middle = this.#middle.map((at, axis) => at + held[axis] - under[axis]);
    this.#apply();
  }

  #apply() {
    const span = this.#size.map((side) => side / this.#zoom);
    this.#middle = this.#middle.map((at, axis) => Math.min(Math.max(at, span[axis] / 2), this.#size[axis] - span[axis] / 2));
    this.svg.setAttribute("viewBox", [...this.#middle.map((at, axis) => at - span[axis] / 2), ...span].join(" "));
    this.moved();
  }
}
