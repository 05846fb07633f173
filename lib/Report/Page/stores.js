// The stores of a machine, as bars beside the grid.

import { counted, run } from "gridloom/data.js";
import { formatShare, svg } from "gridloom/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

export const EDGES = ["west", "north", "east", "south"];
const THICKNESS = 24;
/** Room for the arrows between two stores, and between a store and the grid's outline. */
export const GAP = 30;
const FIRST_GAP = 16;

/**
 * The stores that have ports on an edge, from the grid outward.
 * @param {number} edge
 */
export function storesAt(edge) {
  return [...run.stores.keys()].filter((k) => run.stores[k].edges.includes(edge)).reverse();
}

/** How far the bars reach from each edge. */
export function measureStores() {
  return EDGES.map((_, edge) => storesAt(edge).length).map((count) => count && FIRST_GAP + count * (THICKNESS + GAP) - GAP);
}

/**
 * @param {number} store
 * @param {number} reserved
 */
export function describeFullness(store, reserved) {
  const { capacity, unit, copies } = run.stores[store];
  const share = capacity === null ? "" : `, ${formatShare(reserved / Number(capacity))} of ${counted(capacity, unit)}`;
  return `${counted(reserved, unit)}${share}${copies > 1 ? `, in each of ${copies} copies` : ""}`;
}

/** One store at one edge of the grid. */
export class StoreBar {
  /**
   * @param {number} store
   * @param {number} edge
   * @param {{width: number, height: number}} grid
   */
  constructor(store, edge, { width, height }) {
    this.store = store;
    this.isUpright = edge % 2 === 0;
    const away = FIRST_GAP + storesAt(edge).indexOf(store) * (THICKNESS + GAP);
    const start = edge < 2 ? -away - THICKNESS : (this.isUpright ? width : height) + away;
    /** @type {Box} */
    this.box = this.isUpright ? { x: start, y: 0, width: THICKNESS, height } : { x: 0, y: start, width, height: THICKNESS };

    // It is drawn lying down, and fills from the left.
    this.length = this.isUpright ? height : width;
    const transform = this.isUpright ? `translate(${start} ${height}) rotate(-90)` : `translate(0 ${start})`;
    this.level = svg("rect", { class: "level", width: 0, height: THICKNESS });
    this.label = svg("text", { x: this.length / 2, y: THICKNESS / 2 + 4 }, run.stores[store].name);
    const outline = svg("rect", { class: "idle", width: this.length, height: THICKNESS });
    this.element = svg("g", { class: "store", transform }, outline, this.level, this.label);
  }

  /** @param {number} reserved */
  fill(reserved) {
    const { name, capacity } = run.stores[this.store];
    if (capacity === null) return;
    const share = reserved / Number(capacity);
    this.level.setAttribute("width", String(share * this.length));
    this.label.textContent = `${name}, ${formatShare(share)} full`;
  }

  /** @param {{x: number, y: number}} point */
  contains({ x, y }) {
    const { box } = this;
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
  }

  /**
   * The point on its middle line that lies a fraction of the way along it.
   * @param {number} fraction
   */
  along(fraction) {
    const { x, y, width, height } = this.box;
    return this.isUpright ? { x: x + width / 2, y: y + fraction * height } : { x: x + fraction * width, y: y + height / 2 };
  }

  /**
   * The point opposite `other` that lies `inset` behind the side that faces it.
   * @param {{x: number, y: number}} other
   * @param {number} inset
   */
  facing(other, inset) {
    const middle = this.along(0.5);
    const [across, along] = /** @type {("x" | "y")[]} */ (this.isUpright ? ["x", "y"] : ["y", "x"]);
    const point = { ...middle };
    point[across] += Math.sign(other[across] - middle[across]) * (THICKNESS / 2 - inset);
    point[along] = Math.min(Math.max(other[along], 0), this.length);
    return point;
  }
}
