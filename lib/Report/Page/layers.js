// A table and a chart with a row for each layer of a program.

import { barChart } from "gridloom/bars.js";
import { figures, layerName, run } from "gridloom/data.js";
import { button, card, formatMetric, formatNumber, formatShare, html, scroller, table } from "gridloom/dom.js";
import { numeral, sortable, withTotals } from "gridloom/tables.js";

/** @typedef {import("gridloom/data.js").Layer} Layer */
/** @typedef {{heading: string, read: (layer: Layer) => number | bigint, format: (value: number | bigint) => string}} Column */

const { report } = run;

/** @returns {Column[]} */
function chooseColumns() {
  const counts = /** @type {const} */ (["ops", "energy", "steps", run.stores.length > 0 ? "traffic" : "words"]);
  const measures = /** @type {const} */ ([["seconds", "s"], ["joules", "J"]]);
  /** @type {Column[]} */
  const columns = counts.map((name) => ({ heading: name, read: (layer) => BigInt(layer[name] ?? 0), format: formatNumber }));
  for (const [name, unit] of measures.filter(([measure]) => report[measure] !== null))
    columns.push({ heading: name, read: (layer) => layer[name] ?? 0, format: (value) => formatMetric(Number(value), unit) });
  columns.push({ heading: "used", read: (layer) => layer.utilisation, format: (value) => formatShare(Number(value)) });
  return columns;
}

/**
 * The name of a layer, as a button if there is a player to show it in.
 * @param {number} layer
 * @param {import("gridloom/player.js").Player | null} player
 */
export function layerLink(layer, player) {
  if (!player) return html("span", { class: "layer" }, layerName(layer));
  return button(layerName(layer), () => player.visitLayer(layer), { class: "layer", title: "Show in the player" });
}

/** @param {import("gridloom/player.js").Player | null} player */
export function layersCard(player) {
  const { layers } = report;
  if (layers.length < 2 || !run.balance) return null;
  const columns = chooseColumns();
  let order = [...layers.keys()];

  const menu = html("select", { "aria-label": "The figure in the chart" }, ...columns.map(({ heading }) => html("option", {}, heading)));
  const chart = html("div", { class: "chart" });
  const drawChart = () => {
    const { heading, read, format } = columns[menu.selectedIndex];
    const groups = order.map((k) => ({
      label: layerName(k),
      bars: [{ style: 0, value: Number(read(layers[k])), text: format(read(layers[k])) }],
    }));
    const [save, plot] = barChart(groups, `${heading} by layer`);
    chart.replaceChildren(save, scroller(plot));
  };
  menu.value = "energy";
  menu.addEventListener("change", drawChart);
  drawChart();

  /** @param {Layer} layer */
  const cellsOf = (layer) => columns.map(({ read, format }) => numeral(format(read(layer))));
  const bounds = layers.map(({ bound }) => bound.resource ?? "compute");
  const rows = layers.map((layer, k) => [String(k + 1), layerLink(k, player), ...cellsOf(layer), bounds[k]]);
  const keys = layers.map((layer, k) => [k, layerName(k), ...columns.map(({ read }) => read(layer)), bounds[k]]);
  const list = sortable(table(["#", "layer", ...columns.map(({ heading }) => heading), "bound"], rows), keys, (sorted, column) => {
    order = sorted;
    if (columns[column - 2]) menu.selectedIndex = column - 2;
    drawChart();
  });
  const { traffic, seconds, joules } = report;
  const whole = { ...layers[0], ...figures, traffic, seconds, joules, utilisation: run.balance.utilisation };
  withTotals(list, [["", "total", ...cellsOf(whole), run.balance.resource]]);

  const element = card("Layers", html("div", { class: "by-layer" }, scroller(list), html("figure", {}, menu, chart)));
  element.id = "layers";
  return element;
}
