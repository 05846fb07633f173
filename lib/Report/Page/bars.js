// Draws bar charts.

import { svg } from "gridloom/dom.js";
import { addKey, emptyPlot, saveButton, WIDTH } from "gridloom/plot.js";
import { distinctColour } from "gridloom/shell.js";

/**
 * @typedef {object} Group Bars that share a label.
 * @property {string} label
 * @property {{style: number, value: number, text: string}[]} bars
 */

const LINE = 13;
/** Text cannot be measured before it is in the document, so this is what a digit takes. */
const CHARACTER = 7;
const LABEL = /\S.{0,42}(?=\s|$)|\S.{0,42}/gsu;
const MAX_LABEL_LINES = 3;

/** @param {string} label */
function wrap(label) {
  const lines = label.match(LABEL) ?? [];
  return lines.slice(0, MAX_LABEL_LINES).map((line, k) => (k === MAX_LABEL_LINES - 1 && lines[k + 1] ? `${line}…` : line));
}

/**
 * Bars that start from zero, each with its value.
 * @param {Group[]} groups
 * @param {string} title
 */
function drawBars(groups, title) {
  const all = groups.flatMap(({ bars }) => bars);
  const most = all.reduce((value, bar) => Math.max(value, bar.value), 0) || 1;
  const room = WIDTH - 12 - CHARACTER * all.reduce((length, bar) => Math.max(length, bar.text.length), 0);
  let y = 0;
  const drawn = groups.map(({ label, bars }) => {
    const group = svg("g", { class: "bars" }, svg("title", {}, label));
    for (const line of wrap(label)) group.append(svg("text", { class: "label", y: (y += LINE) }, line));
    for (const { style, value, text } of bars) {
      const width = (room * value) / most;
      y += LINE - 1;
      group.append(
        svg("rect", { y: y - 8, width, height: 9, style: `fill: ${distinctColour(style)}` }),
        svg("text", { class: "value", x: width + 4, y }, text),
      );
    }
    y += 3;
    return group;
  });
  const plot = emptyPlot(y, `${title}, as bars`);
  plot.append(...drawn);
  return plot;
}

/**
 * A chart, and the button that saves it with its title and a key.
 * @param {Group[]} groups
 * @param {string} title
 * @param {string[]} styles The name of each, unless the labels say it.
 */
export function barChart(groups, title, styles = []) {
  const drawFile = () => {
    const plot = drawBars(groups, title);
    plot.append(svg("text", { y: -4, "font-weight": "bold" }, title));
    const square = { x: -5, y: -5, width: 10, height: 10 };
    return addKey(plot, styles.map((text, k) => ({ mark: svg("rect", { ...square, style: `fill: ${distinctColour(k)}` }), text })));
  };
  return [saveButton(title, drawFile), drawBars(groups, title)];
}
