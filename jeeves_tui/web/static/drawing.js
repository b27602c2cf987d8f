// The board with its marks, in SVG.

const LEAST_DIGIT = 0.04; // share of the picture's longer side: a smaller number is not seen at a glance
const AROUND = 1.2; // cells shown round the place in its close-up

export function shape(kind, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export const path = (kind, parts) => shape("path", { class: kind, d: parts.join("") });
const marked = (parts) => [path("rim", parts), path("mark", parts)];
export const box = ([x, y, width, height]) => `M${x} ${y}h${width}v${height}h${-width}z`;
export const ring = ([x, y], r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

// The picture is kept while it is the same, so that it is not fetched again.
export function hang(svg, href, [width, height], marks) {
  const old = svg.firstChild;
  const image = old?.getAttribute("href") === href ? old : shape("image", { href, width, height, preserveAspectRatio: "none" });
  image.onerror = () => image.removeAttribute("href");
  if (image === old) svg.lastChild.remove();
  else svg.replaceChildren(image);
  svg.appendChild(shape("g", {})).append(...marks);
}

// Whether a picture failed to load, and so should be drawn again.
export const isBroken = (svg) => svg.firstChild && !svg.firstChild.hasAttribute("href");

export function bounds({ size, grid }, [row, col, rows = 1, cols = 1]) {
  const [wide, tall] = [size[0] / grid[1], size[1] / grid[0]];
  return [col * wide, row * tall, cols * wide, rows * tall];
}

export function cellAt({ size, grid }, [x, y]) {
  const cell = [Math.floor((y / size[1]) * grid[0]), Math.floor((x / size[0]) * grid[1])];
  return cell.every((at, axis) => at >= 0 && at < grid[axis]) ? cell : null;
}

// A free cut's veil comes as a picture, which is clipped so that it leaves the framed places clear.
function cover(svg, { cover: href, size: [width, height] }, frames) {
  const id = `clear-${svg.id}`, clip = shape("clipPath", { id }), old = svg.querySelector(".cover");
  clip.append(shape("path", { d: [box([0, 0, width, height]), ...frames].join(""), "clip-rule": "evenodd" }));
  const attributes = { class: "cover", href, width, height, preserveAspectRatio: "none", "clip-path": `url(#${id})` };
  return [clip, old?.getAttribute("href") === href ? old : shape("image", attributes)];
}

export function drawBoard(svg, board, near = false) {
  const [rows, cols] = board.grid, [width, height] = board.size;
  const count = (length) => [...Array(length).keys()];
  const cells = board.cell && board.cells.length < 2 ? [] : (board.cells ?? []);
  const framed = board.cell || board.area ? [board.cell, board.area].filter(Boolean) : cells;
  const clear = new Set([...board.built, ...framed.filter((one) => one.length === 2)].map(String));
  const open = count(rows).flatMap((row) => count(cols).map((col) => [row, col])).filter((cell) => !clear.has(String(cell)));
  const lines = [...count(rows).map((row) => [row, 0, 1, cols]), ...count(cols).map((col) => [0, col, rows, 1])];
  const boxes = (some) => some.map((one) => box(bounds(board, one)));
  const middle = ([row, col]) => bounds(board, [row + 0.5, col + 0.5]);
  const outlines = new Map(board.outlines?.map(([spot, points]) => [String(spot), `M${points.join("L")}z`]));
  const frames = framed.map((one) => outlines.get(String(one)) ?? box(bounds(board, one)));
  const marks = board.cover ? cover(svg, board, board.area ? [] : frames) : [path("open", board.built.length ? boxes(open) : []), path("lines", boxes(lines))];
  if (board.cell && !near) {
    const [x, y, wide, tall] = bounds(board, board.cell);
    const across = `M0 ${y + tall / 2}H${x}m${wide} 0H${width}`, down = `M${x + wide / 2} 0V${y}m0 ${tall}V${height}`;
    marks.push(path("guide", [across, down]));
  }
  if (board.just) marks.push(path("just", [ring(middle(board.just), middle(board.just)[2] / 7)]));
  marks.push(...marked(frames));
  cells.forEach((cell, number) => {
    if (String(cell) === String(board.cell)) return;
    const [x, y, wide] = middle(cell);
    const digit = shape("text", { x, y, "font-size": Math.max(wide / 2, near ? 0 : LEAST_DIGIT * Math.max(width, height)) });
    digit.textContent = number + 1;
    marks.push(digit);
  });
  svg.setAttribute("color", `rgb(${board.veil})`);
  hang(svg, board.picture, board.size, marks);
  if (near) svg.setAttribute("viewBox", bounds(board, [...board.cell.map((at) => at - AROUND), ...Array(2).fill(1 + 2 * AROUND)]).join(" "));
}
