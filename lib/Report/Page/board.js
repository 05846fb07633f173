// The grid as a drawing, with its rows and columns numbered.

import { formatPoint, pointOf, run } from "gridloom/data.js";
import { html, svg } from "gridloom/dom.js";
import { SERIES_COLOURS } from "gridloom/shell.js";
import { EDGES, measureStores, StoreBar } from "gridloom/stores.js";

/** Room for the numbers, above and to the left of a drawing. */
const MARGIN = { top: 18, left: 34 };

/**
 * A drawing whose units are pixels, unless the page is too narrow for that.
 * @param {number} width
 * @param {number} height
 * @param {string} label
 * @param {number[]} room To leave free at each edge.
 */
export function drawing(width, height, label, [west, north, east, south] = [0, 0, 0, 0]) {
  const [left, top] = [MARGIN.left + west, MARGIN.top + north];
  const box = [-left, -top, left + width + east + 2, top + height + south + 2];
  return svg("svg", {
    class: "drawing",
    viewBox: box.join(" "),
    width: box[2],
    role: "img",
    "aria-label": label,
  });
}

/**
 * @param {"top" | "left"} edge
 * @param {number} position
 * @param {number | string} value
 */
export function tick(edge, position, value, away = 0) {
  const place = edge === "top" ? { x: position, y: -6 - away } : { x: -5 - away, y: position + 4 };
  return svg("text", { class: `tick ${edge}`, ...place }, String(value));
}

/**
 * The colour that lies a fraction of the way from `a` to `b`.
 * @param {number[]} a
 * @param {number[]} b
 * @param {number} fraction
 */
export function mix(a, b, fraction) {
  return a.map((channel, k) => channel + (b[k] - channel) * fraction);
}

/**
 * An image with a pixel for each entry, stretched to a size.
 * @param {(number[] | null)[]} colours Red, green and blue, or null for no colour.
 * @param {number} cols
 * @param {{width: number, height: number}} size
 */
export function raster(colours, cols, size) {
  const image = new ImageData(cols, Math.ceil(colours.length / cols));
  colours.forEach((colour, k) => colour && image.data.set([...colour, 255], 4 * k));
  const canvas = html("canvas", { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return svg("image", { href: canvas.toDataURL(), preserveAspectRatio: "none", ...size });
}

export class Board {
  /**
   * @param {import("gridloom/data.js").Blocks} blocks
   * @param {number} size Of the longer side, unless the grid is tiny.
   * @param {string} label
   */
  constructor(blocks, size, label, hasStores = false) {
    this.blocks = blocks;
    this.cells = Array.from({ length: blocks.rows * blocks.cols }, (_, cell) => cell);
    /** From one cell to the next. */
    this.pitch = size / Math.max(blocks.rows, blocks.cols, 4);
    /** The side of the square that stands for a processor among arrows. */
    this.node = this.pitch * 0.38;
    /** From the middle of such a square to the tip of an arrow. */
    this.clearance = this.node * 0.62;
    this.size = { width: this.pitch * blocks.cols, height: this.pitch * blocks.rows };
    const room = hasStores ? measureStores() : EDGES.map(() => 0);
    this.element = drawing(this.size.width, this.size.height, label, room);
    /** @type {Map<number, StoreBar>} By their numbers as ends of arrows. */
    this.bars = new Map();
    for (const [store, { edges }] of hasStores ? run.stores.entries() : [])
      for (const edge of edges)
        this.bars.set(this.cells.length + EDGES.length * store + edge, new StoreBar(store, edge, this.size));
    for (const bar of this.bars.values()) this.element.append(bar.element);

    const digits = String(Math.max(...run.report.grid) - 1).length;
    const every = 2 ** Math.max(0, Math.ceil(Math.log2((10 + 8 * digits) / this.pitch)));
    for (let k = 0; k < blocks.cols; k += every)
      this.element.append(tick("top", (k + 0.5) * this.pitch, k * blocks.side, room[1]));
    for (let k = 0; k < blocks.rows; k += every)
      this.element.append(tick("left", (k + 0.5) * this.pitch, k * blocks.side, room[0]));
  }

  /** @param {string} name */
  addLayer(name) {
    return this.element.appendChild(svg("g", { class: name }));
  }

  /** @param {number[]} point */
  cellOf([row, col]) {
    const { side, cols } = this.blocks;
    return Math.floor(row / side) * cols + Math.floor(col / side);
  }

  /**
   * The end of an arrow for an end of a message, whose cells are processors.
   * @param {number} end
   */
  endOf(end) {
    const processors = run.report.grid[0] * run.report.grid[1];
    return end < processors ? this.cellOf(pointOf(end)) : end - processors + this.cells.length;
  }

  /**
   * The cell at a point, if there is one.
   * @param {{x: number, y: number}} point
   */
  find({ x, y }) {
    const [row, col] = [y, x].map((place) => Math.floor(place / this.pitch));
    return row < 0 || col < 0 || row >= this.blocks.rows || col >= this.blocks.cols ? null : row * this.blocks.cols + col;
  }

  /**
   * Where an arrow starts and ends. It meets a store opposite its other end, and between two stores
   * each series has a place of its own.
   * @param {{series: number, from: number, to: number}} arrow
   */
  span({ series, from, to }) {
    const ends = [from, to];
    const middles = ends.map((end) => this.bars.get(end)?.along((series + 0.5) / (SERIES_COLOURS + 1)) ?? this.centre(end));
    return ends.map((end, k) => this.bars.get(end)?.facing(middles[1 - k], this.clearance) ?? middles[k]);
  }

  /** @param {number} cell */
  centre(cell) {
    const { cols } = this.blocks;
    return { x: ((cell % cols) + 0.5) * this.pitch, y: (Math.floor(cell / cols) + 0.5) * this.pitch };
  }

  /**
   * One path with the squares of some cells.
   * @param {number[]} cells
   * @param {import("gridloom/dom.js").Attributes} attributes
   */
  squares(cells, attributes, side = this.node) {
    const outlines = cells.map((cell) => {
      const { x, y } = this.centre(cell);
      return `M${x - side / 2} ${y - side / 2}h${side}v${side}h${-side}z`;
    });
    return svg("path", { d: outlines.join(""), ...attributes });
  }

  /**
   * The processor that a cell stands for, or the corners of its block.
   * @param {number} cell
   */
  name(cell) {
    const { side, cols } = this.blocks;
    const first = [Math.floor(cell / cols) * side, (cell % cols) * side];
    const last = first.map((start, k) => Math.min(start + side, run.report.grid[k]) - 1);
    return formatPoint(first) + (side > 1 ? ` to ${formatPoint(last)}` : "");
  }
}
