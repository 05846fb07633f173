// Draws log-log plots.

import { svg } from "gridloom/dom.js";
import { addKey, drawMarker, emptyPlot, WIDTH } from "gridloom/plot.js";
import { distinctColour } from "gridloom/shell.js";

/**
 * @typedef {object} Curve
 * @property {number} style Chooses the colour and the marker.
 * @property {{x: number, y: number, title: string}[]} dots Positive in x and y.
 * @property {string} label
 * @property {{constant: number, exponent: number} | null} law Drawn over the dots' range.
 */

const HEIGHT = 210;
const FRAME = { left: 54, right: WIDTH - 8, top: 6, bottom: HEIGHT - 36 };
const MAX_TICKS = 6;

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/** @param {number} value */
function formatTick(value) {
  return value < 10000 ? String(Number(value.toPrecision(4))) : compact.format(value);
}

/** @param {number} style */
export function drawKey(style) {
  const attributes = { class: "key", viewBox: "-8 -8 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, drawMarker(style));
}

/**
 * A logarithmic scale that holds the values, with a margin.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 */
function makeScale(values, from, to) {
  const least = Math.log10(Math.min(...values));
  const most = Math.log10(Math.max(...values));
  // A span of at least a factor of three keeps a flat figure looking flat.
  const half = Math.max((most - least) * 0.58, 0.25);
  const low = (least + most) / 2 - half;
  return {
    low,
    high: low + 2 * half,
    /** @param {number} value */
    place: (value) => from + ((Math.log10(value) - low) / (2 * half)) * (to - from),
  };
}

/**
 * Round values between two powers of ten, as finely as there is room for.
 * @param {{low: number, high: number}} scale
 */
function findTicks({ low, high }) {
  /** @type {number[]} */
  let ticks = [];
  for (const digits of [[1, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]]) {
    ticks = [];
    for (let power = Math.floor(low); power <= high; ++power)
      ticks.push(...digits.map((digit) => digit * 10 ** power));
    ticks = ticks.filter((tick) => Math.log10(tick) >= low && Math.log10(tick) <= high);
    if (ticks.length <= MAX_TICKS) break;
  }
  const stride = Math.ceil(ticks.length / MAX_TICKS);
  return ticks.filter((_, k) => k % stride === 0);
}

/**
 * The values themselves where their labels have room, and else round ones.
 * @param {number[]} values
 * @param {ReturnType<typeof makeScale>} scale
 */
function chooseTicks(values, scale) {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const hasRoom = sorted.every(
    (value, k) => k === 0 || scale.place(value) - scale.place(sorted[k - 1]) > 30,
  );
  return hasRoom ? sorted : findTicks(scale);
}

/**
 * @param {Curve[]} curves At least one has a dot.
 * @param {string} xLabel
 * @param {string} yLabel
 */
export function drawLogLog(curves, xLabel, yLabel) {
  const { left, right, top, bottom } = FRAME;
  const lines = curves.flatMap(({ style, dots, law }) => {
    if (!law) return [];
    const ends = [Math.min, Math.max]
      .map((pick) => pick(...dots.map((dot) => dot.x)))
      .map((x) => ({ x, y: Math.exp(Math.log(law.constant) + law.exponent * Math.log(x)) }));
    return [{ style, ends }];
  });
  const all = [...curves.flatMap((curve) => curve.dots), ...lines.flatMap((line) => line.ends)];
  const xs = all.map((dot) => dot.x);
  const across = makeScale(xs, left, right);
  const up = makeScale(all.map((dot) => dot.y), bottom, top);

  const plot = emptyPlot(HEIGHT, `${yLabel} against ${xLabel}, on logarithmic axes`);
  for (const tick of chooseTicks(xs, across)) {
    const x = across.place(tick);
    plot.append(
      svg("path", { class: "gridline", d: `M${x} ${top}V${bottom}` }),
      svg("text", { x, y: bottom + 14, "text-anchor": "middle" }, formatTick(tick)),
    );
  }
  for (const tick of findTicks(up)) {
    const y = up.place(tick);
    plot.append(
      svg("path", { class: "gridline", d: `M${left} ${y}H${right}` }),
      svg("text", { x: left - 5, y: y + 4, "text-anchor": "end" }, formatTick(tick)),
    );
  }
  const upright = `translate(11 ${(top + bottom) / 2}) rotate(-90)`;
  plot.append(
    svg("path", { class: "frame", d: `M${left} ${top}V${bottom}H${right}` }),
    svg("text", { x: (left + right) / 2, y: HEIGHT - 6, "text-anchor": "middle" }, xLabel),
    svg("text", { transform: upright, "text-anchor": "middle" }, yLabel),
  );
  for (const { style, ends } of lines) {
    const d = `M${ends.map(({ x, y }) => `${across.place(x)} ${up.place(y)}`).join("L")}`;
    plot.append(svg("path", { class: "law", d, style: `stroke: ${distinctColour(style)}` }));
  }
  for (const { style, dots } of curves) {
    for (const { x, y, title } of dots) {
      const transform = `translate(${across.place(x)} ${up.place(y)})`;
      plot.append(svg("g", { class: "dot", transform }, svg("title", {}, title), drawMarker(style)));
    }
  }
  return plot;
}

/** @param {number} exponent */
export function formatExponent(exponent) {
  return exponent.toFixed(2).replace("-0.00", "0.00").replace("-", "−");
}

/**
 * The same plot with a key, for a file.
 * @param {Curve[]} curves
 * @param {string} xLabel
 * @param {string} yLabel
 */
export function drawKeyedLogLog(curves, xLabel, yLabel) {
  const entries = curves.map(({ style, label, law }) => ({
    mark: drawMarker(style),
    text: [label, law && `slope ${formatExponent(law.exponent)}`].filter(Boolean).join(": ") || "no fit",
  }));
  return addKey(drawLogLog(curves, xLabel, yLabel), entries);
}
