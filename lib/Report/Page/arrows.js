// Messages as arrows. A series has its own head and stroke as well as its own colour.

import { svg } from "gridloom/dom.js";
import { seriesColour } from "gridloom/shell.js";
import { GAP } from "gridloom/stores.js";

/** @typedef {import("gridloom/board.js").Board} Board */
/** @typedef {{x: number, y: number}} Vector */

/**
 * @typedef {object} Arrow
 * @property {number} series
 * @property {number} from
 * @property {number} to
 * @property {number} weight From 0 to 1.
 * @property {boolean} [isFaded]
 */

/** Outlines with the tip at the origin and a length of 1. The shaft ends `inset` before the tip. */
const HEADS = [
  { outline: [[-1, -0.45], [0, 0], [-1, 0.45]], isClosed: true, isFilled: true, inset: 0.9 },
  { outline: [[-0.8, -0.55], [0, 0], [-0.8, 0.55]], isClosed: false, isFilled: false, inset: 0 },
  { outline: [[-1, -0.5], [0, 0], [-1, 0.5]], isClosed: true, isFilled: false, inset: 1 },
  {
    outline: [[-1.3, 0], [-0.65, -0.45], [0, 0], [-0.65, 0.45]],
    isClosed: true,
    isFilled: true,
    inset: 1.1,
  },
];

/** The share of the board that the shafts of one picture may cover. */
const MAX_INK = 0.3;
const MAX_WIDTH = 3;

/**
 * The point `ahead` along a unit vector from `origin`, and `aside` to its right.
 * @param {Vector} origin
 * @param {Vector} direction
 * @param {number} ahead
 */
function move(origin, { x, y }, ahead, aside = 0) {
  return { x: origin.x + x * ahead - y * aside, y: origin.y + y * ahead + x * aside };
}

/**
 * @param {Vector} from
 * @param {Vector} to
 */
function measure(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  return { x: (to.x - from.x) / length, y: (to.y - from.y) / length, length };
}

/** @param {Vector} point */
function print({ x, y }) {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/** Arrows that look alike, as two paths. Thousands of elements would be slow. */
class Quiver {
  /**
   * @param {number} series
   * @param {number} width
   */
  constructor(series, width) {
    this.series = series;
    this.width = width;
    this.head = HEADS[series % HEADS.length];
    this.shafts = "";
    this.heads = "";
  }

  /**
   * @param {Vector} start
   * @param {Vector} control
   * @param {Vector} tip
   */
  add(start, control, tip) {
    const direction = measure(control, tip);
    const size = 1.5 + 2.6 * this.width;
    const end = move(tip, direction, -size * this.head.inset);
    this.shafts += `M${print(start)}Q${print(control)} ${print(end)}`;
    const corners = this.head.outline.map(([x, y]) => move(tip, direction, x * size, y * size));
    this.heads += `M${corners.map(print).join("L")}${this.head.isClosed ? "z" : ""}`;
  }

  /**
   * @param {Vector} centre
   * @param {number} radius
   */
  addRing({ x, y }, radius) {
    const half = `a${radius} ${radius} 0 0 0`;
    this.shafts += `M${print({ x: x - radius, y })}${half} ${2 * radius} 0${half} ${-2 * radius} 0`;
  }

  draw() {
    const colour = seriesColour(this.series);
    const dashes = this.series < HEADS.length ? "none" : `${this.width * 1.6} ${this.width}`;
    return svg(
      "g",
      { class: "quiver", stroke: colour, fill: "none", "data-series": this.series },
      svg("path", { d: this.shafts, "stroke-width": this.width, "stroke-dasharray": dashes }),
      svg("path", {
        d: this.heads,
        fill: this.head.isFilled ? colour : "none",
        "stroke-width": this.width * (this.head.isClosed ? 0.55 : 0.9),
        "stroke-linejoin": "round",
        "stroke-linecap": "round",
      }),
    );
  }
}

/**
 * Arrows keep to the right, and long ones bow, so that they do not hide each other.
 * @param {Board} board
 * @param {Quiver} quiver
 * @param {Arrow} arrow
 * @param {number} lane From 0 to 1, among the arrows between the same cells.
 */
function route(board, quiver, arrow, lane) {
  const [from, to] = board.span(arrow);
  if (arrow.from === arrow.to) return quiver.addRing(from, board.node * 0.55 * lane);
  const line = measure(from, to);
  const aside = board.node * 0.55 * lane;
  const isShort = line.length < 1.2 * board.pitch + (board.bars.has(arrow.from) || board.bars.has(arrow.to) ? GAP : 0);
  const bow = isShort ? 0 : Math.min(0.2 * line.length, 1.1 * board.pitch);
  const control = move(from, line, line.length / 2, aside + bow);
  // A bowed arrow points at the middle of its squares, so that it is plain which they are.
  const [start, tip] = [from, to].map((centre) => {
    const anchor = bow > 0 ? centre : move(centre, line, 0, aside);
    const way = measure(anchor, control);
    return move(anchor, way, board.clearance / Math.max(Math.abs(way.x), Math.abs(way.y)));
  });
  quiver.add(start, control, tip);
}

/**
 * The width of the heaviest arrow. A crowd gets thin ones, or it would be a blot.
 * @param {Board} board
 * @param {Arrow[]} arrows
 */
function chooseWidth(board, arrows) {
  const length = arrows.map((arrow) => board.span(arrow)).reduce((sum, [from, to]) => sum + measure(from, to).length, 0);
  return Math.min(MAX_WIDTH, 0.35 + board.pitch * 0.036, (MAX_INK * board.size.width * board.size.height) / length);
}

/**
 * @param {Board} board
 * @param {Arrow[]} arrows No two with the same series and ends.
 */
export function drawArrows(board, arrows) {
  /** @type {Map<string, Arrow[]>} */
  const links = new Map();
  for (const arrow of arrows) {
    const link = `${arrow.from} ${arrow.to}`;
    links.set(link, [...(links.get(link) ?? []), arrow]);
  }
  const widest = chooseWidth(board, arrows.filter(({ isFaded }) => !isFaded));
  const fadedWidth = chooseWidth(board, arrows) / 2;
  /** @type {Map<string, Quiver>[]} */
  const [faded, bright] = [new Map(), new Map()];
  for (const sharing of links.values()) {
    sharing.sort((a, b) => a.series - b.series);
    sharing.forEach((arrow, k) => {
      // Between two stores there is no crowd.
      const limit = board.bars.has(arrow.from) && board.bars.has(arrow.to) ? MAX_WIDTH : widest;
      const width = arrow.isFaded ? fadedWidth : limit * (0.5 + Math.round(3 * Math.sqrt(arrow.weight)) / 6);
      const quivers = arrow.isFaded ? faded : bright;
      const look = `${arrow.series} ${width}`;
      const quiver = quivers.get(look) ?? new Quiver(arrow.series, width);
      quivers.set(look, quiver);
      route(board, quiver, arrow, (k + 0.5) / sharing.length);
    });
  }
  return [
    svg("g", { class: "faded" }, ...[...faded.values()].map((quiver) => quiver.draw())),
    svg("g", { class: "bright" }, ...[...bright.values()].map((quiver) => quiver.draw())),
  ];
}

/**
 * A sample arrow, for legends.
 * @param {number} series
 */
export function arrowKey(series) {
  const quiver = new Quiver(series, 2.2);
  quiver.add({ x: 1, y: 6 }, { x: 10, y: 6 }, { x: 26, y: 6 });
  return svg("svg", { class: "key", viewBox: "0 0 28 12", "aria-hidden": "true" }, quiver.draw());
}
