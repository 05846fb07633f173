// The page of grid-sweep: a chart of each figure, the fits and the points.

import { barChart } from "gridloom/bars.js";
import { drawKey, drawKeyedLogLog, drawLogLog, formatExponent } from "gridloom/chart.js";
import { button, card, formatNumber, html, swatch } from "gridloom/dom.js";
import { saveButton } from "gridloom/plot.js";
import { formatFigure, getHeading, getMachines, pointsCard } from "gridloom/points.js";
import { distinctColour, readData, SERIES_COLOURS, startPage } from "gridloom/shell.js";

/**
 * These are the JSON of docs/sweeps.md, with the figures' names in their order.
 *
 * @typedef {object} Point
 * @property {Record<string, string>} values
 * @property {number | null} x
 * @property {string} status
 * @property {string} message
 * @property {Record<string, number | null>} figures
 * @property {{machine?: string, utilisation?: number, bound?: {resource?: string}} | null} report
 *
 * @typedef {{exponent: number, constant: number, error: number}} Law
 * @typedef {(Law | {exponent: null}) & {used: number, zero: number, unknown: number}} Fit
 * @typedef {{label: string, points: Point[], fits: Record<string, Fit>}} Series
 *
 * @typedef {object} Sweep
 * @property {string} file
 * @property {string[]} variables
 * @property {{variable: string, label: string} | null} axis
 * @property {Series[]} series
 * @property {{values: Record<string, string>, figures: Record<string, number | null>}[]} totals
 * @property {string[]} figures
 */

const sweep = /** @type {Sweep} */ (readData());
const { axis } = sweep;
const points = sweep.series.flatMap((series) => series.points);
const allSeries = sweep.series.map((series, style) => ({ ...series, style, isShown: true }));
/** @typedef {typeof allSeries} Selection */

/** With `--layers`, the last variable is the layer, and each setting of the others has a total. */
const hasLayers = sweep.totals.length > 0;
const settingVariables = sweep.variables.slice(0, -1);

/** @param {{values: Record<string, string>}} point */
function getSetting({ values }) {
  return settingVariables.map((name) => `${name}=${values[name]}`).join(", ");
}

const settings = sweep.totals.map(getSetting);

/**
 * The figure, if the point's run can be trusted.
 * @param {Point} point
 * @param {string} figure
 */
function getValue(point, figure) {
  return point.status === "ok" ? point.figures[figure] : null;
}

/**
 * @param {Fit} fit
 * @param {string} xLabel
 */
function describeFit(fit, xLabel) {
  const omitted = [fit.zero ? `${fit.zero} zero` : "", fit.unknown ? `${fit.unknown} unknown` : ""];
  const omissions = omitted.filter(Boolean).join(" and ");
  const remarks = omissions ? [`${omissions} left out`] : [];
  const line = html("span");
  if (fit.exponent === null) {
    line.append("no fit");
  } else {
    const constant = Number(fit.constant.toPrecision(3));
    line.append(`${constant} × ${xLabel}`, html("sup", {}, formatExponent(fit.exponent)));
    remarks.unshift(fit.used > 2 ? `error ${(100 * fit.error).toFixed(1)}%` : "from two points");
  }
  line.append(" ", html("span", { class: "muted" }, remarks.join("; ")));
  return line;
}

/**
 * @param {string} figure
 * @param {Selection} shown
 * @param {string} xLabel
 */
function plotFigure(figure, shown, xLabel) {
  const curves = shown.map((series) => {
    const fit = series.fits[figure];
    const dots = series.points.flatMap((point) => {
      const y = getValue(point, figure);
      if (!y || !point.x) return [];
      const label = sweep.variables.map((name) => `${name}=${point.values[name]}`).join(", ");
      return [{ x: point.x, y, title: `${label}: ${formatNumber(y)}` }];
    });
    const law = fit.exponent === null ? null : fit;
    return { style: series.style, label: series.label, dots, law };
  });
  if (curves.every((curve) => curve.dots.length === 0))
    return [html("p", { class: "muted" }, "Zero or unknown at every point shown.")];
  const laws = shown.map((series) =>
    html("li", {}, drawKey(series.style), describeFit(series.fits[figure], xLabel)),
  );
  return [
    saveButton(getHeading(figure), () => drawKeyedLogLog(curves, xLabel, getHeading(figure))),
    drawLogLog(curves, xLabel, getHeading(figure)),
    shown.length <= SERIES_COLOURS
      ? html("ul", { class: "laws" }, ...laws)
      : html("p", { class: "muted" }, `Show at most ${SERIES_COLOURS} series to list their fits.`),
  ];
}

/**
 * @param {string} figure
 * @param {{label: string, style: number, value: number | null}[]} entries Those with one label form a group.
 * @param {string[]} styles
 */
function compare(figure, entries, styles = []) {
  /** @type {Map<string, import("gridloom/bars.js").Group>} */
  const groups = new Map();
  for (const { label, style, value } of entries) {
    if (value === null) continue;
    if (!groups.has(label)) groups.set(label, { label, bars: [] });
    groups.get(label)?.bars.push({ style, value, text: formatFigure(figure, value) });
  }
  return groups.size > 0 ? barChart([...groups.values()], getHeading(figure), styles) : [html("p", { class: "muted" }, "Unknown.")];
}

/** @param {string} figure */
function comparePoints(figure) {
  if (!hasLayers)
    return compare(figure, allSeries.map(({ style, label, points: [point] }) => ({ label, style, value: getValue(point, figure) })));
  const entries = points.map((point) => ({
    label: point.values[sweep.variables[settingVariables.length]],
    style: settings.indexOf(getSetting(point)),
    value: getValue(point, figure),
  }));
  return compare(figure, entries, settings.length > 1 ? settings : []);
}

/** @param {string} figure */
function compareTotals(figure) {
  return compare(figure, sweep.totals.map(({ figures }, style) => ({ label: settings[style], style, value: figures[figure] })));
}

/** @param {(figure: string) => Element[]} draw */
function forEachFigure(draw) {
  return sweep.figures.map((figure) => {
    const total = settings.length === 1 ? sweep.totals[0].figures[figure] : null;
    const remark = total === null ? null : html("span", { class: "muted" }, ` total ${formatFigure(figure, total)}`);
    return html("figure", {}, html("figcaption", {}, getHeading(figure), remark), ...draw(figure));
  });
}

const charts = html("div", { class: "charts" });

function drawCharts() {
  const shown = allSeries.filter((series) => series.isShown);
  charts.replaceChildren(...forEachFigure((figure) => (axis ? plotFigure(figure, shown, axis.label) : comparePoints(figure))));
}

function drawLegend() {
  const entries = allSeries.map((series) => {
    const toggle = () => {
      series.isShown = !series.isShown;
      entry.setAttribute("aria-checked", String(series.isShown));
      drawCharts();
    };
    const attributes = { role: "switch", "aria-checked": "true", title: "Show or hide" };
    const entry = button(series.label, toggle, attributes);
    entry.prepend(drawKey(series.style));
    return entry;
  });
  return html("div", { class: "legend" }, ...entries);
}

function listSettings() {
  return html("div", { class: "legend settings" }, ...settings.map((setting, k) => html("span", {}, swatch(distinctColour(k)), setting)));
}

const explanation = axis
  ? "Both axes are logarithmic. A line is the least-squares fit to its markers, and its error is " +
    "the most by which one of them is off."
  : `${hasLayers ? "" : "No variable has several positive sizes, so there are no fits. "}Bars start from zero.`;

const machines = getMachines(points).join(", ");
startPage(sweep.file, `${points.length} points, over ${sweep.variables.join(", ")}${machines && `, on ${machines}`}`);
drawCharts();
const figuresCard = card(
  hasLayers ? "Layers" : "Figures",
  html("p", { class: "muted" }, explanation),
  axis && allSeries.length > 1 ? drawLegend() : null,
  !axis && settings.length > 1 ? listSettings() : null,
  charts,
);
const totalsCard = settings.length > 1 ? card("Totals", html("div", { class: "charts totals" }, ...forEachFigure(compareTotals))) : null;
document.body.append(html("main", {}, ...(hasLayers ? [pointsCard(sweep), totalsCard, figuresCard] : [figuresCard, pointsCard(sweep)])));
