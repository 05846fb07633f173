// The player's counters, which show the figures so far.

import { run } from "gridloom/data.js";
import { formatMetric, formatNumber, html } from "gridloom/dom.js";

/** In the order of a frame's figures, with the run's total in a physical unit. The words come after them. */
export const COUNTERS = [
  { name: "energy", measure: run.report.joules, unit: "J" },
  { name: "depth", measure: null, unit: "" },
  { name: "wire-depth", measure: null, unit: "" },
  { name: "steps", measure: run.report.seconds, unit: "s" },
];

/**
 * @param {(typeof COUNTERS)[number]} figure
 * @param {number} total
 */
export function counter({ name, measure, unit }, total) {
  const value = html("output", { id: name, "aria-live": "off" });
  const physical = html("span", { class: "measure muted" });
  const bar = html("div");
  return {
    element: html(
      "div",
      { class: "counter" },
      html("div", {}, html("label", { for: name }, name), html("span", { class: "muted" }, `total ${formatNumber(total)}`)),
      html("div", {}, value, physical),
      html("div", { class: "meter" }, bar),
    ),
    /** @param {number} count */
    show(count) {
      const share = count / Math.max(total, 1);
      value.textContent = formatNumber(count);
      physical.textContent = measure === null ? "" : formatMetric(share * measure, unit);
      bar.style.width = `${100 * share}%`;
    },
  };
}
