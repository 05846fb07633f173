// The critical chain: messages that follow one another, as many as the depth.

import { arrowKey, drawArrows } from "gridloom/arrows.js";
import { Board } from "gridloom/board.js";
import { counted, describeBlock, formatPoint, inGroupsOf, pointOf, run, seriesOf } from "gridloom/data.js";
import { card, html, notice, scroller, svg, table } from "gridloom/dom.js";
import { EDGES, storesAt } from "gridloom/stores.js";

const [ROWS, COLS] = run.report.grid;

/**
 * @typedef {object} Leg Consecutive messages of one op.
 * @property {import("gridloom/data.js").Op} op
 * @property {bigint} messages
 * @property {number[]} path The processors and stores that it visits, as far as they are known.
 * @property {number[]} rounds
 */

/** @param {import("gridloom/data.js").Chain} chain */
function getSimulatedLegs({ ops, messages }) {
  /** @type {Leg[]} */
  const legs = [];
  for (const [op, from, to, round] of inGroupsOf(4, messages)) {
    if (legs.at(-1)?.op !== ops[op])
      legs.push({ op: ops[op], messages: 0n, path: [from], rounds: [] });
    const leg = legs[legs.length - 1];
    leg.messages += 1n;
    leg.path.push(to);
    leg.rounds.push(round);
  }
  return legs;
}

/**
 * The analysis names a store only by its port, so that stands for the innermost store there.
 * @param {number[]} point
 */
function locate([row, col]) {
  const edge = [col < 0, row < 0, col >= COLS, row >= ROWS].indexOf(true);
  return edge < 0 ? row * COLS + col : ROWS * COLS + EDGES.length * storesAt(edge)[0] + edge;
}

/** @param {number} end */
function nameEnd(end) {
  if (end < ROWS * COLS) return formatPoint(pointOf(end));
  return run.recording ? run.stores[Math.floor((end - ROWS * COLS) / EDGES.length)].name : "a store";
}

/** @returns {Leg[]} */
function getAnalysedLegs() {
  return (run.report.breakdown?.chain ?? []).map((op) => ({
    op: { ...op, array: op.name },
    messages: BigInt(op.messages),
    path: [op.from, op.to].map(locate),
    rounds: [],
  }));
}

/** @param {Leg[]} legs */
function drawLegs(legs) {
  const board = new Board(run.blocks, 320, "The path of the critical chain", true);
  /** @type {Map<string, import("gridloom/arrows.js").Arrow>} */
  const arrows = new Map();
  /** @type {number[]} */
  const visited = [];
  for (const { op, path } of legs) {
    const series = seriesOf(op.array);
    const cells = path.map((end) => board.endOf(end));
    visited.push(...cells);
    cells.slice(1).forEach((to, k) => {
      const from = cells[k];
      if (from !== to) arrows.set(`${series} ${from} ${to}`, { series, from, to, weight: 1 });
    });
  }
  const [[start], [, end]] = [legs[0], legs[legs.length - 1]].map(({ op, path }, k) => {
    const [from, to] = (k === 0 ? path.slice(0, 2) : path.slice(-2)).map((each) => board.endOf(each));
    return board.span({ series: seriesOf(op.array), from, to });
  });
  const { node } = board;
  board.element.append(
    board.squares(board.cells, { class: "idle" }),
    board.squares([...new Set(visited)].filter((each) => !board.bars.has(each)), { class: "busy", opacity: 0.45 }),
    svg("rect", { class: "end", x: end.x - node / 2, y: end.y - node / 2, width: node, height: node }),
    svg("circle", { class: "start", cx: start.x, cy: start.y, r: Math.max(node * 0.9, 5) }),
    ...drawArrows(board, [...arrows.values()]),
  );
  return board.element;
}

/** @param {Leg[]} legs */
function listLegs(legs) {
  const rows = legs.map(({ op, messages, path, rounds }) => [
    html("span", {}, arrowKey(seriesOf(op.array)), `${op.kind} of ${op.array}`),
    op.line,
    messages,
    nameEnd(path[0]),
    nameEnd(path[path.length - 1]),
    ...(run.recording ? [[...new Set([rounds[0], rounds.at(-1)])].join("–")] : []),
  ]);
  const headings = ["transfer", "line", "messages", "from", "to"];
  return table(run.recording ? [...headings, "rounds"] : headings, rows);
}

export function chainCard() {
  const legs = run.recording ? getSimulatedLegs(run.recording.chain) : getAnalysedLegs();
  if (legs.length === 0) return null;
  const depth = BigInt((run.report.simulation ?? run.report.analysis)?.depth ?? 0);
  const shown = legs.reduce((sum, leg) => sum + leg.messages, 0n);
  const remarks = [
    shown < depth ? `Only its first ${counted(String(shown), "message")} are shown.` : "",
    run.recording ? "" : "The analysis knows only where each transfer starts and ends.",
    run.blocks.side > 1 ? `Each square is ${describeBlock(run.blocks)}.` : "",
  ].filter(Boolean);
  const element = card(
    "Critical chain",
    html(
      "div",
      { class: "beside" },
      drawLegs(legs),
      html(
        "div",
        {},
        html("p", {}, `One of the longest chains of messages, which sets the depth of ${depth}. It goes from the circle to the solid square.`),
        remarks.length > 0 ? notice(remarks.join(" ")) : null,
        scroller(listLegs(legs)),
      ),
    ),
  );
  element.id = "chain";
  return element;
}
