// The layers as a graph, from the top down, with the arrays that pass between them.

import { counted, run } from "gridloom/data.js";
import { card, html, scroller, swatch, table } from "gridloom/dom.js";
import { layerLink } from "gridloom/layers.js";
import { distinctColour } from "gridloom/shell.js";

/** @typedef {import("gridloom/data.js").Placed} Placed */
/** @typedef {{from: number, to: number, names: string[]}} Edge */

const { report, dataflow } = run;
/** Edges beyond these share the outermost lane. */
const MAX_LANES = 8;

/** @param {Placed} array */
function chip({ name, shape, store, layout }) {
  const memory = store === null ? "on the processors" : `in ${run.stores[store].name}`;
  return html(
    "span",
    { class: "array", ...(layout && { title: layout }) },
    swatch(distinctColour(store === null ? 2 : [1, 0][store] ?? store + 1)),
    html("b", {}, name),
    html("span", { class: "muted" }, ` ${shape.join("×")} `),
    memory,
  );
}

/**
 * @param {string} label
 * @param {string} kind
 * @param {Node[]} items
 */
function line(label, kind, items) {
  return items.length > 0 ? html("div", { class: kind }, html("span", { class: "muted" }, label), ...items) : null;
}

/** @param {number} number */
function describeGroup(number) {
  const { statements, loops } = report.groups?.[number] ?? { statements: [], loops: [] };
  const tiles = loops.map((loop) => loop.tiles).join("×");
  // The parts of one statement, such as S0.side1, share its label up to the dot.
  const labels = new Set(statements.map((label) => label.split(".")[0]));
  return html("span", {}, `${[...labels].join(", ")} ${loops.length > 0 ? `in ${tiles} tiles` : "in one tile"}`);
}

/**
 * @param {number} number
 * @param {import("gridloom/player.js").Player | null} player
 */
function drawLayer(number, player) {
  const { inputs, sources, windows, groups, redistributions } = dataflow[number];
  const distant = sources.filter(({ layer }) => layer < number - 1);
  return html(
    "div",
    { class: groups.length > 0 ? "node fused" : "node", style: `grid-row: ${2 * number + 1}` },
    html("div", {}, html("span", { class: "muted" }, String(number + 1)), layerLink(number, player)),
    line("takes", "inputs", inputs.map(chip)),
    line("reads", "distant", distant.map(({ layer, name }) => html("span", {}, html("b", {}, name), ` from ${layer + 1}`))),
    line("fuses", "groups", groups.map(describeGroup)),
    line("keeps a tile of", "windows", windows.map(chip)),
    line("moves", "moves", redistributions.map(({ kind, array }) => html("mark", {}, `${kind} of ${array}`))),
  );
}

/** @param {number} number */
function drawOutputs(number) {
  const feedsNext = dataflow[number + 1]?.sources.some(({ layer }) => layer === number);
  const attributes = { class: feedsNext ? "outputs onward" : "outputs", style: `grid-row: ${2 * number + 2}` };
  return html("div", attributes, ...dataflow[number].outputs.map(chip));
}

/** The edges that pass some layer, the shortest first. */
function findLongEdges() {
  /** @type {Edge[]} */
  const edges = dataflow.flatMap(({ sources }, to) =>
    [...new Set(sources.map(({ layer }) => layer))]
      .filter((from) => from < to - 1)
      .map((from) => ({ from, to, names: sources.filter(({ layer }) => layer === from).map(({ name }) => name) })),
  );
  return edges.sort((a, b) => a.to - a.from - (b.to - b.from));
}

/** Each goes around the layers between, in the nearest lane that is free. Edges from one layer may share. */
function drawLongEdges() {
  /** @type {Edge[][]} */
  const lanes = [];
  const elements = findLongEdges().map((edge) => {
    const isFree = (/** @type {Edge[]} */ taken) => taken.every(({ from, to }) => from === edge.from || to <= edge.from || from >= edge.to);
    const free = lanes.findIndex(isFree);
    const lane = free < 0 ? Math.min(lanes.length, MAX_LANES - 1) : free;
    (lanes[lane] ??= []).push(edge);
    const style = `grid-row: ${2 * edge.from + 2} / ${2 * edge.to + 1}; --lane: ${lane + 1}`;
    return html("div", { class: "edge", style, title: edge.names.join(", ") });
  });
  return { elements, lanes: lanes.length };
}

function listRedistributions() {
  const rows = (report.breakdown?.ops ?? []).map((op) => [`${op.kind} of ${op.name}`, op.line, BigInt(op.words), BigInt(op.energy)]);
  return rows.length > 0 ? scroller(table(["redistribution", "line", "words", "energy"], rows)) : null;
}

/** @param {import("gridloom/player.js").Player | null} player */
export function dataflowCard(player) {
  const groups = dataflow.reduce((sum, layer) => sum + layer.groups.length, 0);
  if (dataflow.length < 2 && groups === 0) return null;
  const moves = dataflow.reduce((sum, layer) => sum + layer.redistributions.length, 0);
  const { elements, lanes } = drawLongEdges();
  const nodes = dataflow.flatMap((_, k) => [drawLayer(k, player), drawOutputs(k)]);
  const summary = `${counted(dataflow.length, "layer")}, ${counted(groups, "fused group")} and ${counted(moves, "redistribution")}.`;
  const element = card(
    "Dataflow",
    html("p", { class: "muted" }, `${summary} Below each layer is what it writes, and where that lives.`),
    scroller(html("div", { class: "graph", style: `--lanes: ${lanes}` }, ...nodes, ...elements)),
    listRedistributions(),
  );
  element.id = "dataflow";
  return element;
}
