// Where the words of each array live.

import { Board, drawing, mix, raster, tick } from "gridloom/board.js";
import { counted, formatPoint, pointOf, run } from "gridloom/data.js";
import { card, formatNumber, html, scroller, svg, table } from "gridloom/dom.js";
import { readout } from "gridloom/readout.js";

/** @typedef {import("gridloom/data.js").Picture} Picture */

const SIZE = 320;
/** A vector is drawn like text, with this many samples to a line. */
const LINE = 32;
/** The grid's corners. Rows differ in lightness, and columns go from blue to orange. */
const CORNERS = [
  [[196, 226, 250], [255, 226, 160]],
  [[52, 128, 196], [214, 106, 24]],
];

/** @param {number[]} point */
function colourOf(point) {
  const [down, across] = point.map((at, k) => at / Math.max(run.report.grid[k] - 1, 1));
  const [top, bottom] = CORNERS.map(([west, east]) => mix(west, east, across));
  return mix(top, bottom, down);
}

/**
 * The rectangles of samples that share a home.
 * @param {number[]} homes
 * @param {number} cols
 */
function findPatches(homes, cols) {
  const isTaken = homes.map(() => false);
  const patches = [];
  for (const [first, home] of homes.entries()) {
    if (isTaken[first]) continue;
    const fits = (/** @type {number} */ k) => homes[k] === home && !isTaken[k];
    let width = 1;
    while ((first % cols) + width < cols && fits(first + width)) ++width;
    const offsets = Array.from({ length: width }, (_, k) => k);
    let height = 0;
    for (let k = first; offsets.every((offset) => fits(k + offset)); k += cols, ++height)
      isTaken.fill(true, k, k + width);
    patches.push({ home, row: Math.floor(first / cols), col: first % cols, width, height });
  }
  return patches;
}

/**
 * Outlines and labels the patches that are large enough for it.
 * @param {number[]} homes
 * @param {number} cols
 * @param {{width: number, height: number}} sample
 */
function markPatches(homes, cols, sample) {
  let outlines = "";
  const labels = [];
  for (const patch of findPatches(homes, cols)) {
    const [x, y] = [patch.col * sample.width, patch.row * sample.height];
    const [width, height] = [patch.width * sample.width, patch.height * sample.height];
    if (patch.home < 0 || Math.min(width, height) < 4.5) continue;
    outlines += `M${x} ${y}h${width}v${height}h${-width}z`;
    const text = pointOf(patch.home).join(",");
    if (width >= 7 * text.length && height >= 12)
      labels.push(svg("text", { class: "home", x: x + width / 2, y: y + height / 2 + 3.5 }, text));
  }
  return svg("g", {}, svg("path", { class: "seams", d: outlines }), ...labels);
}

/** @param {Picture} picture */
function drawArray({ axes, homes }) {
  const isMatrix = axes.length === 2;
  const cols = isMatrix ? axes[1].samples : Math.min(homes.length, LINE);
  const rows = Math.ceil(homes.length / cols);
  const sample = { width: Math.min(SIZE / cols, 40), height: Math.min(SIZE / rows, isMatrix ? 40 : 20) };
  const size = { width: sample.width * cols, height: sample.height * rows };
  /** @type {(axis: number, k: number) => number} */
  const subscriptOf = (axis, k) => Math.floor((k * axes[axis].span) / axes[axis].samples);

  const element = drawing(size.width, size.height, "The home of each word");
  const colours = homes.map((home) => (home < 0 ? null : colourOf(pointOf(home))));
  element.append(raster(colours, cols, size), markPatches(homes, cols, sample));
  for (let k = 0; k < rows && axes.length > 0; k += Math.ceil(rows / 4))
    element.append(tick("left", (k + 0.5) * sample.height, subscriptOf(0, isMatrix ? k : k * cols)));
  for (let k = 0; k < cols && isMatrix; k += Math.ceil(cols / 4))
    element.append(tick("top", (k + 0.5) * sample.width, subscriptOf(1, k)));

  const line = readout(element, (x, y) => {
    const [row, col] = [Math.floor(y / sample.height), Math.floor(x / sample.width)];
    const home = col >= 0 && col < cols ? homes[row * cols + col] : -1;
    if (!(home >= 0)) return "";
    const word = (isMatrix ? [row, col] : [row * cols + col]).slice(0, axes.length);
    return `[${word.map((k, axis) => subscriptOf(axis, k)).join(", ")}] lives on ${formatPoint(pointOf(home))}`;
  });
  return html("div", {}, element, line);
}

/** @param {Picture} picture */
function drawKey({ cells }) {
  const { side, cols } = run.blocks;
  const board = new Board(run.blocks, 128, "The processors that hold some of it");
  const colours = board.cells.map((cell) =>
    cells.includes(cell) ? colourOf([Math.floor(cell / cols) * side, (cell % cols) * side]) : null,
  );
  board.element.append(
    svg("rect", { class: "nothing", ...board.size }),
    raster(colours, cols, board.size),
    board.squares(board.cells, { class: "seams" }, board.pitch),
  );
  return board.element;
}

/** @param {Picture} picture */
function describeSampling({ arrays, axes }) {
  const rank = run.report.layouts[arrays[0]].type.match(/\d+x/g)?.length ?? 0;
  const spans = axes.map(({ span }) => formatNumber(span)).join("×");
  return [
    rank > 2 ? `Subscripts ${axes.map(({ subscript }) => subscript).join(" and ")}, with the others at 0.` : "",
    axes.some(({ span, extent }) => span < extent) ? `The first ${spans} words; the pattern repeats.` : "",
    axes.some(({ span, samples }) => samples < span) ? `Sampled at ${axes.map(({ samples }) => samples).join("×")} words.` : "",
  ].join(" ");
}

/** @param {Picture} picture */
function figure(picture) {
  const arrays = picture.arrays.map((k) => run.report.layouts[k]);
  const { layout, homes } = arrays[0];
  const key = html(
    "div",
    {},
    drawKey(picture),
    html("p", { class: "muted" }, `On ${counted(homes ?? 0, "processor")}. ${describeSampling(picture)}`),
  );
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("b", {}, arrays.map(({ name }) => name).join(", ")),
      " ",
      html("code", { class: "muted" }, [...new Set(arrays.map(({ type }) => type))].join(", ")),
      html("div", {}, html("code", {}, layout)),
    ),
    html("div", { class: "layout" }, drawArray(picture), key),
  );
}

export function layoutsCard() {
  const { layouts } = run.report;
  if (layouts.length === 0) return null;
  const pictured = new Set(run.pictures.flatMap(({ arrays }) => arrays));
  const others = layouts
    .filter((_, k) => !pictured.has(k))
    .map(({ name, type, layout, homes }) => [name, html("code", {}, type), html("code", {}, layout), homes]);
  const element = card(
    "Layouts",
    pictured.size > 0
      ? html("p", { class: "muted" }, "Each word of an array has the colour of its home in the small grid beside it.")
      : null,
    html("div", { class: "figures wide" }, ...run.pictures.map(figure)),
    others.length > 0 ? scroller(table(["array without a picture", "type", "layout", "processors"], others)) : null,
  );
  element.id = "layouts";
  return element;
}
