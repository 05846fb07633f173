// One frame of the player, drawn on the grid.

import { drawArrows } from "gridloom/arrows.js";
import { Board } from "gridloom/board.js";
import { counted, inGroupsOf, largest, run, seriesOf } from "gridloom/data.js";
import { svg } from "gridloom/dom.js";
import { readout } from "gridloom/readout.js";
import { describeFullness, EDGES } from "gridloom/stores.js";

/** Earlier arrows are drawn, the latest first, until there are this many in all. */
const MAX_ARROWS = 4096;
const SHADES = 8;

export class Stage {
  /**
   * @param {import("gridloom/data.js").Frame[]} frames
   * @param {import("gridloom/data.js").Chain} chain
   */
  constructor(frames, chain) {
    this.frames = frames;
    this.chain = inGroupsOf(4, chain.messages);
    this.chainSeries = chain.ops.map(({ array }) => seriesOf(array));
    this.arrows = frames.map((frame) => inGroupsOf(4, frame.arrows));
    this.work = frames.map((frame) => inGroupsOf(2, frame.work));
    this.mostWords = largest(this.arrows.flat().map((arrow) => arrow[3]));
    this.mostOps = largest(this.work.flat().map(([, ops]) => ops));
    this.position = 0;

    this.board = new Board(run.blocks, run.stores.length > 0 ? 480 : 560, "The grid, with the messages of this round", true);
    this.chainLayer = this.board.addLayer("chain-path");
    this.board.element.append(this.board.squares(this.board.cells, { class: "idle" }));
    this.workLayer = this.board.addLayer("busy");
    this.arrowLayer = this.board.addLayer("arrows");
    this.readout = readout(this.board.element, (x, y) => this.describe({ x, y }));
  }

  /** @param {(end: number) => boolean} isOwn */
  describeTraffic(isOwn) {
    const [sent, received] = [1, 2].map((end) =>
      this.arrows[this.position].reduce((sum, arrow) => sum + (isOwn(arrow[end]) ? arrow[3] : 0), 0),
    );
    return `sends ${counted(sent, "word")}, receives ${counted(received, "word")}`;
  }

  /** @param {{x: number, y: number}} point */
  describe(point) {
    const { bars } = this.board;
    const store = [...bars.values()].find((bar) => bar.contains(point))?.store;
    if (store !== undefined) {
      const traffic = this.describeTraffic((end) => bars.get(end)?.store === store);
      return `${run.stores[store].name}: ${traffic}, holds ${describeFullness(store, this.frames[this.position].reserved[store])}`;
    }
    const cell = this.board.find(point);
    if (cell === null) return "";
    const ops = this.work[this.position].find(([busy]) => busy === cell)?.[1] ?? 0;
    return `${this.board.name(cell)}: ${counted(ops, "op")}, ${this.describeTraffic((end) => end === cell)}`;
  }

  /** @param {Set<number>} hidden */
  collectArrows(hidden) {
    const ends = this.board.cells.length + EDGES.length * run.stores.length;
    /** @type {Map<number, import("gridloom/arrows.js").Arrow>} */
    const found = new Map();
    for (let k = this.position; k >= 0 && found.size < MAX_ARROWS; --k) {
      const isFaded = k < this.position;
      for (const [series, from, to, words] of this.arrows[k]) {
        const key = (series * ends + from) * ends + to;
        if (hidden.has(series) || found.has(key) || (isFaded && found.size >= MAX_ARROWS)) continue;
        found.set(key, { series, from, to, weight: words / this.mostWords, isFaded });
      }
    }
    return [...found.values()];
  }

  drawWork() {
    /** @type {number[][]} */
    const shades = Array.from({ length: SHADES }, () => []);
    for (const [cell, ops] of this.work[this.position])
      shades[Math.ceil((SHADES * ops) / this.mostOps) - 1].push(cell);
    return shades.map((cells, k) => this.board.squares(cells, { opacity: 0.3 + (0.7 * k) / (SHADES - 1) }));
  }

  drawChain() {
    const [, lastRound] = this.frames[this.position].rounds;
    const corners = this.chain
      .filter(([, , , round]) => round <= lastRound)
      .map(([op, from, to]) => ({ series: this.chainSeries[op], from: this.board.endOf(from), to: this.board.endOf(to) }))
      .flatMap((arrow, k) => this.board.span(arrow).slice(k === 0 || this.board.bars.has(arrow.from) ? 0 : 1));
    const points = corners.map(({ x, y }) => `${x},${y}`).join(" ");
    return svg("polyline", { points, "stroke-width": this.board.node * 1.6 });
  }

  /**
   * @param {number} position
   * @param {Set<number>} hidden The series to leave out.
   * @param {boolean} showsChain
   */
  show(position, hidden, showsChain) {
    this.position = position;
    for (const bar of this.board.bars.values()) bar.fill(this.frames[position].reserved[bar.store]);
    this.chainLayer.replaceChildren(...(showsChain ? [this.drawChain()] : []));
    this.workLayer.replaceChildren(...this.drawWork());
    this.arrowLayer.replaceChildren(...drawArrows(this.board, this.collectArrows(hidden)));
    this.readout.replaceChildren();
  }
}
