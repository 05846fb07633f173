// What all charts share: a width, markers, and a button that saves one as a file.

import { button, html, svg } from "gridloom/dom.js";
import { distinctColour, inLightTheme } from "gridloom/shell.js";

export const WIDTH = 290;

// Five shapes tell series apart without colour.
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-4.5-4.5h9v9h-9z",
  "M0-6L5.5 4h-11z",
  "M0-6.5L6.5 0 0 6.5-6.5 0z",
  "M0 6L5.5-4h-11z",
];
/** From the units of a chart to the pixels of its file. */
const FILE_SCALE = 2;
const FILE_MARGIN = 8;

/**
 * @param {number} height
 * @param {string} label
 */
export function emptyPlot(height, label) {
  return svg("svg", { class: "plot", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label });
}

/**
 * Hollow, so that markers at the same place all show.
 * @param {number} style
 */
export function drawMarker(style) {
  return svg("path", { class: "marker", d: SHAPES[style % SHAPES.length], style: `stroke: ${distinctColour(style)}` });
}

/**
 * Adds a line below a chart for each series. On the page, a legend does that job.
 * @param {SVGSVGElement} plot
 * @param {{mark: SVGElement, text: string}[]} entries
 */
export function addKey(plot, entries) {
  entries.forEach(({ mark, text }, row) => {
    const transform = `translate(8 ${plot.viewBox.baseVal.height + 12 + 16 * row})`;
    plot.append(svg("g", { transform }, mark, svg("text", { x: 12, y: 4 }, text)));
  });
  return plot;
}

/**
 * A file that needs no style sheet.
 * @param {SVGSVGElement} plot
 */
function serialize(plot) {
  // Styles and sizes are known only within the document.
  document.body.append(plot);
  for (const element of plot.querySelectorAll("path, rect, text")) {
    const look = getComputedStyle(element);
    for (const name of ["fill", "stroke", "stroke-width", "font-size"])
      element.setAttribute(name, look.getPropertyValue(name).replace("rgba(0, 0, 0, 0)", "none"));
    element.removeAttribute("style");
  }
  const box = plot.getBBox();
  plot.remove();
  const [x, y] = [box.x, box.y].map((start) => Math.floor(start) - FILE_MARGIN);
  const [width, height] = [box.width, box.height].map((size) => Math.ceil(size) + 2 * FILE_MARGIN);
  plot.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  plot.setAttribute("width", String(FILE_SCALE * width));
  plot.setAttribute("height", String(FILE_SCALE * height));
  plot.setAttribute("font-family", "sans-serif");
  plot.prepend(svg("rect", { x, y, width, height, fill: "#fff" }));
  return new XMLSerializer().serializeToString(plot);
}

/**
 * The file is light in either theme, since it is meant for a paper.
 * @param {string} name
 * @param {() => SVGSVGElement} draw
 */
export function saveButton(name, draw) {
  const save = () => {
    const file = inLightTheme(() => serialize(draw()));
    html("a", { href: `data:image/svg+xml,${encodeURIComponent(file)}`, download: `${name}.svg` }).click();
  };
  return button("SVG", save, { class: "save", "aria-label": `Save ${name} as SVG` });
}
