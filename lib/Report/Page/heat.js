// Heat maps of what each processor and each link does over the whole run.

import { Board, mix, raster } from "gridloom/board.js";
import { counted, describeBlock, formatPoint, largest, pointOf, run } from "gridloom/data.js";
import { card, formatNumber, html, notice, svg } from "gridloom/dom.js";
import { cursorReadout } from "gridloom/readout.js";
import { onThemeChange } from "gridloom/shell.js";
import { EDGES } from "gridloom/stores.js";

/** @typedef {import("gridloom/data.js").HeatMap} HeatMap */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string} range
 * @property {string} meaning
 * @property {number} most
 * @property {{processor: number, name: string}} hottest
 * @property {(colourOf: (value: number) => number[]) => Element[]} draw
 * @property {(cell: number) => string} describe
 */

const SIZE = 320;
/** Lightness falls steadily along it, so it reads without colour too. */
const RAMP = [
  [244, 248, 200],
  [160, 216, 180],
  [62, 172, 190],
  [36, 108, 172],
  [28, 48, 122],
];
/** A step towards each edge. */
const STEPS = [[-1, 0], [0, -1], [1, 0], [0, 1]];

/** Large values stand out from the page: dark on a light one, and light on a dark one. */
function getRamp() {
  return document.documentElement.dataset.theme === "dark" ? [...RAMP].reverse() : RAMP;
}

/**
 * @param {number[][]} ramp
 * @param {number} fraction
 */
function colourAt(ramp, fraction) {
  const position = fraction * (ramp.length - 1);
  const stop = Math.min(Math.floor(position), ramp.length - 2);
  return mix(ramp[stop], ramp[stop + 1], position - stop).map(Math.round);
}

/**
 * @param {Board} board
 * @param {View} view
 */
function heatFigure(board, { title, range, meaning, most, hottest, draw, describe }) {
  board.element.setAttribute("aria-label", `${title}: ${range}. The arrow keys read each processor.`);
  board.element.append(svg("rect", { class: "nothing", ...board.size }));
  const layer = board.addLayer("heat");
  const bar = html("span", { class: "ramp" });
  const paint = () => {
    const ramp = getRamp();
    layer.replaceChildren(...draw((value) => colourAt(ramp, value / most)));
    bar.style.background = `linear-gradient(to right, ${ramp.map((stop) => `rgb(${stop})`)})`;
  };
  paint();
  onThemeChange(paint);

  return html(
    "figure",
    { id: title.toLowerCase() },
    html(
      "figcaption",
      {},
      html("b", {}, title),
      ` ${range}`,
      html("div", { class: "muted" }, meaning),
      html("div", { class: "hottest" }, `Hottest: ${most > 0 ? hottest.name : "none"}`),
    ),
    board.element,
    most > 0 ? html("div", { class: "scale muted" }, "0", bar, formatNumber(most)) : null,
    cursorReadout(board, board.cellOf(pointOf(hottest.processor)), describe),
  );
}

/**
 * @param {string} title
 * @param {string} meaning
 * @param {string} unit
 * @param {HeatMap} map
 * @param {import("gridloom/data.js").Blocks} blocks
 */
function processorMap(title, meaning, unit, { values, hottest }, blocks) {
  const most = largest(values);
  const least = values.reduce((a, b) => Math.min(a, b));
  const from = least === most ? "all" : `${formatNumber(least)} to`;
  const board = new Board(blocks, SIZE, title);
  const isTied = values.indexOf(most) !== values.lastIndexOf(most);
  return heatFigure(board, {
    title,
    // Blocks keep only their largest values, so the least is not known.
    range: `${blocks.side > 1 ? "up to" : from} ${counted(most, unit)}`,
    meaning,
    most,
    hottest: { processor: hottest, name: formatPoint(pointOf(hottest)) + (isTied ? ", among others" : "") },
    draw: (colourOf) => [
      raster(values.map((value) => (value > 0 ? colourOf(value) : null)), blocks.cols, board.size),
      ...(board.pitch >= 8 ? [board.squares(board.cells, { class: "seams" }, board.pitch)] : []),
    ],
    describe: (cell) => `${blocks.side > 1 ? "up to " : ""}${counted(values[cell], unit)}`,
  });
}

/**
 * Each link keeps to the right, so that both directions show. One that wraps around ends at the edge.
 * @param {Board} board
 * @param {number} cell
 * @param {number} edge
 */
function traceLink(board, cell, edge) {
  const [dx, dy] = STEPS[edge].map((step) => step * board.pitch);
  const { x, y } = board.centre(cell);
  const length = board.find({ x: x + dx, y: y + dy }) === null ? 0.3 : 0.6;
  return `M${x + 0.2 * dx - 0.11 * dy} ${y + 0.2 * dy + 0.11 * dx}l${length * dx} ${length * dy}`;
}

/** @param {HeatMap[]} links By edge. */
function linkMap(links) {
  const peaks = links.map(({ values }) => largest(values));
  const most = largest(peaks);
  const edge = peaks.indexOf(most);
  const processor = links[edge].hottest;
  const board = new Board(run.blocks, SIZE, "Links");
  return heatFigure(board, {
    title: "Links",
    range: `up to ${counted(most, "word")}`,
    meaning: "Words in each direction",
    most,
    hottest: { processor, name: `${EDGES[edge]} from ${formatPoint(pointOf(processor))}` },
    draw(colourOf) {
      /** @type {Map<string, string>} */
      const paths = new Map();
      links.forEach(({ values }, towards) => {
        for (const cell of board.cells.filter((k) => values[k] > 0)) {
          const stroke = `rgb(${colourOf(values[cell])})`;
          paths.set(stroke, (paths.get(stroke) ?? "") + traceLink(board, cell, towards));
        }
      });
      const lines = [...paths].map(([stroke, d]) => svg("path", { d, stroke, "stroke-width": 0.2 * board.pitch }));
      return [board.squares(board.cells, { class: "junctions" }), ...lines];
    },
    describe(cell) {
      const loads = links.flatMap(({ values }, k) => (values[cell] > 0 ? [`${formatNumber(values[cell])} ${EDGES[k]}`] : []));
      return loads.length === 0 ? "no words" : `${run.blocks.side > 1 ? "up to " : ""}${loads.join(", ")}`;
    },
  });
}

/** @param {import("gridloom/data.js").Recording} recording */
export function heatCard({ heat: { blocks, work, traffic, memory }, links }) {
  const reserved = formatNumber(BigInt(run.report.simulation?.peak_memory ?? 0));
  const merged = [
    blocks.side > 1 ? `Each cell shows the largest value in ${describeBlock(blocks)}.` : "",
    run.blocks.side > 1 ? `Each link shows the largest in ${describeBlock(run.blocks)}.` : "",
  ].filter(Boolean);
  return card(
    "Each processor, over the whole run",
    merged.length > 0 ? notice(`Aggregated. ${merged.join(" ")}`) : null,
    html(
      "div",
      { class: "figures" },
      processorMap("Work", "Operations. Grey is none", "op", work, blocks),
      processorMap("Traffic", "Words sent and received", "word", traffic, blocks),
      processorMap("Memory", `Most words filled, of ${reserved} reserved`, "word", memory, blocks),
      linkMap(links),
    ),
  );
}
