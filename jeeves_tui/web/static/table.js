// A table photo, zoomed to the piece to find, with a small map of the whole.

import { box, hang, path, ring, shape } from "./drawing.js";
import { Viewer } from "./viewer.js";

const PIECE = 52; // pixels of the screen across a piece, at least, at which it can be told from those beside it
const CLEAR = 1.2; // of a piece's reach: the ring's radius, which leaves its tabs in view
const SPOT = 0.035; // share of the map's longer side

const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

function circleOf(outline) {
  const middle = [0, 1].map((axis) => outline.reduce((sum, at) => sum + at[axis], 0) / outline.length);
  return { middle, reach: Math.max(...outline.map((point) => distance(point, middle))) };
}

export class Table {
  name = ""; // of the outlines that it has
  #shown;
  #size;
  #outlines;
  #tapped = -1;
  #closedOn = "";

  // `chosen` is called with the id of a loose piece that is tapped.
  constructor(svg, map, chosen) {
    Object.assign(this, { svg, map });
    this.viewer = new Viewer(svg, (place) => {
      if ((this.#tapped = this.#pieceAt(place)) >= 0) chosen(this.#shown.letter + (this.#tapped + 1));
    }, () => this.#drawMap());
    map.addEventListener("pointerup", (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
      this.viewer.closeOn([x, y]);
    });
  }

  clear() {
    this.#shown = null;
    this.svg.replaceChildren();
    this.#drawMap();
  }

  load(name, { size, outlines }) {
    [this.name, this.#size, this.#outlines, this.#tapped, this.#closedOn] = [name, size, outlines, -1, ""];
    this.map.setAttribute("viewBox", [0, 0, ...size].join(" "));
    this.viewer.reset(size);
  }

  draw(shown) {
    this.#shown = shown;
    const loose = new Set(shown.loose), rings = this.#rings();
    const traced = (wanted) => this.#outlines.filter((_, number) => wanted(number)).map((outline) => `M${outline.join("L")}z`);
    const circles = rings.map(({ middle, reach }) => ring(middle, CLEAR * reach));
    hang(this.svg, shown.picture, this.#size, [
      path("blank", traced((number) => !loose.has(number) && !rings.some(({ outline }) => outline === number))),
      rings.length ? path("shade", [box([0, 0, ...this.#size]), ...circles]) : path("loose", traced((number) => loose.has(number))),
      ...rings.map(({ held }, number) => path(held ? "ring held" : "ring", [circles[number]])),
      ...(rings.length > 1 ? rings : []).map(({ middle: [x, y], reach, name }) => {
        const label = shape("text", { x, y: y + (y > 2 * reach ? -1.5 : 1.5) * reach, "font-size": reach / 2 });
        label.textContent = name;
        return label;
      }),
    ]);
    const first = rings.find(({ outline }) => outline === this.#tapped) ?? rings[0], key = rings.map(({ name }) => name).join();
    if (first && key !== this.#closedOn) this.viewer.closeOn(first.middle, PIECE / (1.5 * first.reach), first.outline !== this.#tapped);
    this.#closedOn = key;
    this.#drawMap();
  }

  #rings() {
    return this.#shown.ringed.map((one) => ({ ...one, ...circleOf(this.#outlines[one.outline]) }));
  }

  // On the side that is further from the ring, and only while some of the photo is out of view.
  #drawMap() {
    const seen = this.#shown && this.viewer.window;
    this.map.toggleAttribute("hidden", !seen);
    if (!seen) return;
    const rings = this.#rings(), across = rings.map(({ middle: [x] }) => (x - seen[0]) / seen[2]);
    const room = (side) => Math.min(...across.map((at) => Math.abs(at - side)));
    this.map.classList.toggle("right", room(0.9) >= room(0.1));
    const spots = rings.map(({ middle, held }) => path(held ? "ring held" : "ring", [ring(middle, SPOT * Math.max(...this.#size))]));
    hang(this.map, this.#shown.picture, this.#size, [path("window", [box(seen)]), ...spots]);
  }

  // The number of the loose piece under a finger, or -1.
  #pieceAt(place) {
    const near = (this.#shown?.loose ?? []).map((number) => ({ number, ...circleOf(this.#outlines[number]) }));
    const [best] = near.sort((one, other) => distance(one.middle, place) - distance(other.middle, place));
    return best && distance(best.middle, place) < CLEAR * best.reach ? best.number : -1;
  }
}
