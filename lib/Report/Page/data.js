// What Run/RunPage.cpp gives the page of grid-run. A processor or a cell is its row-major number.

import { formatNumber } from "gridloom/dom.js";
import { readData } from "gridloom/shell.js";

/** @typedef {number | string} Count A string of digits, if a number would round it. */
/** @typedef {Record<string, Count>} Figures */
/** @typedef {{kind: string, array: string, line: number | null}} Op */
/** @typedef {{side: number, rows: number, cols: number}} Blocks Cells of side × side processors. */

/**
 * @typedef {object} Report The fields of `--json` that the page draws.
 * @property {string} function
 * @property {[number, number]} grid
 * @property {Count} memory
 * @property {Count | null} memory_bytes
 * @property {string} machine
 * @property {string} objective
 * @property {{line: number | null, note: string}[]} mapping
 * @property {{name: string, type: string, layout: string, homes: number | null}[]} layouts
 * @property {Figures | null} analysis
 * @property {string} [analysis_unknown]
 * @property {Figures | null} simulation
 * @property {{chain: (Op & {name: string, messages: Count, from: number[], to: number[]})[]} | null} breakdown
 * @property {{name: string, figure: string, formula: string, ratio: Count | null}[]} lower_bounds
 * @property {{name: string, figures: Figures | null, verdict: string, on_front?: boolean}[]} ranking
 */

/**
 * @typedef {object} Frame
 * @property {[number, number]} rounds The first and the last.
 * @property {number[]} figures Energy, depth, wire-depth, steps and words so far.
 * @property {number[]} arrows Series, source cell, destination cell and words, again and again.
 * @property {number[]} work Cell and operations, again and again.
 */

/** @typedef {{rounds: number, roundsPerFrame: number, frames: Frame[]}} Film */
/** @typedef {{blocks: Blocks, work: number[], traffic: number[], memory: number[]}} Heat */

/**
 * @typedef {object} Chain
 * @property {Op[]} ops
 * @property {number[]} messages Op, source, destination and round, again and again.
 */

/**
 * @typedef {object} Picture
 * @property {number[]} arrays Entries of the report's layouts.
 * @property {{subscript: number, extent: number, span: number, samples: number}[]} axes
 * @property {number[]} homes Of each sample, or -1.
 * @property {number[]} cells Those in which some of the array lives.
 */

/**
 * @typedef {object} LineCost
 * @property {string | null} file Null for the input.
 * @property {number} line
 * @property {Count} ops
 * @property {Count} energy
 * @property {{kind: string, array: string, energy: Count}[]} transfers
 */

/** @typedef {{first: number, total: number, lines: string[], origins?: number[]}} Listing */

/**
 * @typedef {object} Run
 * @property {Report} report
 * @property {string} file
 * @property {string} check
 * @property {string[]} series The arrays that have a colour of their own.
 * @property {number} otherArrays Those that share the next series.
 * @property {LineCost[]} costs
 * @property {Blocks} blocks The cells between which arrows go.
 * @property {boolean} isCut Whether a long list lost its end.
 * @property {{source: Listing | null, loops: Listing | null}} listings
 * @property {Picture[]} pictures
 * @property {{film: Film, chain: Chain, heat: Heat} | null} recording
 */

export const run = /** @type {Run} */ (readData());

/** @param {string} array */
export function seriesOf(array) {
  return run.series.includes(array) ? run.series.indexOf(array) : run.series.length;
}

/**
 * @param {number[]} numbers
 * @param {number} size
 */
export function inGroupsOf(size, numbers) {
  return Array.from({ length: numbers.length / size }, (_, k) =>
    numbers.slice(k * size, (k + 1) * size),
  );
}

/** @param {number[]} numbers */
export function largest(numbers) {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

/**
 * @param {Count} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatNumber(BigInt(count))} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} processor
 * @returns {[number, number]}
 */
export function pointOf(processor) {
  const cols = run.report.grid[1];
  return [Math.floor(processor / cols), processor % cols];
}

/** @param {Blocks} blocks */
export function describeBlock({ side }) {
  return `a block of ${run.report.grid.map((extent) => Math.min(extent, side)).join("×")} processors`;
}

/** @param {number[]} point */
export function formatPoint([row, col]) {
  return `(${row}, ${col})`;
}
