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
  /** @param {Record<string, number | null>} figures */
  const cellsOf = (figures) => names.map((name) => (figures[name] === null ? null : numeral(formatFigure(name, figures[name]))));

  const entries = points.map(({ values, figures, status, message, report }) => {
    const labels = variables.map((name) => values[name]);
    const used = report?.utilisation ?? null;
    const bound = report?.bound ? (report.bound.resource ?? "compute") : null;
    const remark = status === "ok" ? message : `${status}: ${message}`;
    return {
      cells: [...labels, ...cellsOf(figures), ...(hasBalance ? [used === null ? null : numeral(formatShare(used)), bound] : []), remark],
      keys: [...labels, ...names.map((name) => figures[name]), ...(hasBalance ? [used, bound] : []), remark],
    };
  });
  const headings = [...variables, ...names.map(getHeading), ...(hasBalance ? ["used", "bound"] : []), "remark"];
  const list = sortable(table(headings, entries.map(({ cells }) => cells)), entries.map(({ keys }) => keys));
  withTotals(list, totals.map(({ values, figures }) => [...variables.slice(0, -1).map((name) => values[name]), "total", ...cellsOf(figures)]));
  const element = card("Points", scroller(list));
  element.id = "points";
  return element;
}
