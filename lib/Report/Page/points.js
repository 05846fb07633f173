// The table of a sweep's points, with the totals of their layers.

import { card, formatMetric, formatNumber, formatShare, scroller, table } from "gridloom/dom.js";
import { numeral, sortable, withTotals } from "gridloom/tables.js";

/** @typedef {import("gridloom/sweep.js").Point} Point */

const UNITS = new Map([["seconds", "s"], ["joules", "J"], ["watts", "W"], ["energy_delay", "Js"]]);

/** @param {string} figure */
export function getHeading(figure) {
  return figure.replace("_", "-");
}

/**
 * @param {string} figure
 * @param {number} value
 */
export function formatFigure(figure, value) {
  const unit = UNITS.get(figure);
  return unit ? formatMetric(value, unit) : formatNumber(value);
}

/** @param {Point[]} points */
export function getMachines(points) {
  return [...new Set(points.flatMap(({ report }) => report?.machine ?? []))];
}

/** @param {import("gridloom/sweep.js").Sweep} sweep */
export function pointsCard({ variables, figures: names, series, totals }) {
  const points = series.flatMap((each) => each.points);
  const hasBalance = points.some(({ report }) => report?.bound);
  // These columns come first, since the figures may need scrolling.
  /** @type {<Used, Bound>(used: Used, bound: Bound) => (Used | Bound)[]} */
  const balance = (used, bound) => (hasBalance ? [used, bound] : []);
  /** @param {Record<string, number | null>} figures */
  const cellsOf = (figures) => names.map((name) => (figures[name] === null ? null : numeral(formatFigure(name, figures[name]))));

  const entries = points.map(({ values, figures, status, message, report }) => {
    const labels = variables.map((name) => values[name]);
    const used = report?.utilisation ?? null;
    const share = used === null ? null : numeral(formatShare(used));
    const bound = report?.bound ? (report.bound.resource ?? "compute") : null;
    const remark = status === "ok" ? message : `${status}: ${message}`;
    return {
      cells: [...labels, ...balance(share, bound), ...cellsOf(figures), remark],
      keys: [...labels, ...balance(used, bound), ...names.map((name) => figures[name]), remark],
    };
  });
  const headings = [...variables, ...balance("used", "bound"), ...names.map(getHeading), "remark"];
  const list = sortable(table(headings, entries.map(({ cells }) => cells)), entries.map(({ keys }) => keys));
  const settings = variables.slice(0, -1);
  const sums = totals.map(({ values, figures }) => [
    ...settings.map((name) => values[name]),
    "total",
    ...balance(null, null),
    ...cellsOf(figures),
  ]);
  withTotals(list, sums);
  const element = card("Points", scroller(list));
  element.id = "points";
  return element;
}
