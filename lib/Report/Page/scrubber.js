// A slider over the frames, on a chart of the words that each one moves.

import { largest } from "gridloom/data.js";
import { html, svg } from "gridloom/dom.js";
import { seriesColour } from "gridloom/shell.js";

/** The heights of the bars, and of the strip below them that marks work. */
const BARS = 40;
const STRIP = 5;

/**
 * @param {number[][]} words For each frame, by series.
 * @param {import("gridloom/data.js").Frame[]} frames
 * @param {(position: number) => void} seek
 */
export function scrubber(words, frames, seek) {
  const count = words.length;
  const width = count > 100 ? 1 : 0.9;
  /** @type {(k: number, top: number, height: number) => string} */
  const bar = (k, top, height) => `M${k + (1 - width) / 2} ${top}h${width}v${height}h${-width}z`;

  const scale = BARS / Math.max(1, largest(words.map((row) => row.reduce((a, b) => a + b, 0))));
  const tops = words.map(() => BARS);
  const stacks = words[0].map((_, series) => {
    const bars = words.map((row, k) => bar(k, (tops[k] -= row[series] * scale), row[series] * scale));
    return svg("path", { d: bars.join(""), fill: seriesColour(series) });
  });
  const strip = frames.map(({ work }, k) => (work.length > 0 ? bar(k, BARS + 2, STRIP) : "")).join("");
  const borders = frames.map(({ layer }, k) => (k > 0 && layer > frames[k - 1].layer ? `M${k} 0v${BARS + 2 + STRIP}` : "")).join("");
  const cursor = html("div", { class: "cursor" });
  const slider = html("input", { type: "range", max: count - 1, value: 0, "aria-label": "Round" });
  slider.style.inset = `0 ${50 / count}%`;
  slider.addEventListener("input", () => seek(slider.valueAsNumber));

  const chart = svg(
    "svg",
    { viewBox: `0 0 ${count} ${BARS + 2 + STRIP}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    ...stacks,
    svg("path", { class: "busy", d: strip }),
    svg("path", { class: "borders", d: borders }),
  );
  return {
    element: html("div", { class: "scrubber" }, chart, cursor, slider),
    slider,
    /**
     * @param {number} position
     * @param {string} label
     */
    show(position, label) {
      slider.valueAsNumber = position;
      slider.setAttribute("aria-valuetext", label);
      cursor.style.left = `${(100 * (position + 0.5)) / count}%`;
    },
  };
}
