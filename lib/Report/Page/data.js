// What Run/RunPage.cpp gives the page of grid-run. A processor or a cell is its row-major number.
// The end of an arrow is a cell, or past those a store at an edge: four numbers for each store.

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
 * @property {{line: number | null, node: string, note: string}[]} mapping
 * @property {{name: string, type: string, layout: string, homes: number | null}[]} layouts
 * @property {Figures | null} analysis
 * @property {string} [analysis_unknown]
 * @property {Figures | null} simulation
 * @property {Breakdown | null} breakdown
 * @property {number | null} seconds
 * @property {number | null} joules
 * @property {number | null} watts
 * @property {number | null} energy_delay
 * @property {Layer[]} layers
 * @property {Level[]} [levels]
 * @property {Tiling[]} [tilings]
 * @property {{statements: string[], loops: {tiles: number}[]}[]} [groups]
 * @property {Count} [traffic]
 * @property {Count | null} [least_traffic]
 * @property {{name: string, figure: string, formula: string, ratio: Count | null}[]} lower_bounds
 * @property {{name: string, figures: Figures | null, verdict: string, on_front?: boolean}[]} ranking
 */

/**
 * @typedef {object} Breakdown
 * @property {(Op & {name: string, messages: Count, from: number[], to: number[]})[]} chain
 * @property {(Op & {name: string, words: Count, energy: Count})[]} ops Only the redistributions.
 */

/**
 * @typedef {Record<"ops" | "energy" | "steps" | "words", Count> & LayerRest} Layer
 * @typedef {object} LayerRest
 * @property {string} name
 * @property {number | null} line
 * @property {Count} [traffic]
 * @property {number | null} seconds
 * @property {number | null} joules
 * @property {number} utilisation
 * @property {{resource?: string}} bound
 */

/** @typedef {{level: string, name: string, reads: Count, writes: Count, energy: Count, reuse: string[]}} Level */

/**
 * @typedef {object} Tiling
 * @property {string} statement
 * @property {number | null} line
 * @property {{level: string, loop: string, factor: number | null, parallel: boolean}[]} loops
 * @property {{name: string, source: string, memory: string, shape: number[], reuse: string[]}[]} tiles
 */

/** @typedef {{name: string, shape: number[], store: number | null, layout: string}} Placed An array, and where it lives. */

/**
 * @typedef {object} Flow What one layer reads and writes.
 * @property {Placed[]} inputs Arguments and constants.
 * @property {{layer: number, name: string}[]} sources The arrays of earlier layers.
 * @property {Placed[]} outputs
 * @property {Placed[]} windows
 * @property {number[]} groups Entries of the report's groups.
 * @property {{kind: string, array: string}[]} redistributions
 */

/** @typedef {{name: string, edges: number[], copies: number, capacity: Count | null, unit: string}} Store */

/**
 * @typedef {object} Frame
 * @property {number} layer That of its first round.
 * @property {number[]} reserved The most that each store holds, in its unit.
 * @property {[number, number]} rounds The first and the last.
 * @property {number[]} figures Energy, depth, wire-depth, steps and words so far.
 * @property {number[]} arrows Series, source, destination and words, again and again.
 * @property {number[]} work Cell and operations, again and again.
 */

/** @typedef {{rounds: number, roundsPerFrame: number, frames: Frame[]}} Film */
/** @typedef {{values: number[], hottest: number}} HeatMap By cell, and the processor with the most. */

/**
 * @typedef {object} Recording
 * @property {Film} film
 * @property {Chain} chain
 * @property {{blocks: Blocks, work: HeatMap, traffic: HeatMap, memory: HeatMap}} heat
 * @property {HeatMap[]} links By the edge towards which they leave a processor.
 */

/**
 * @typedef {object} Chain
 * @property {Op[]} ops
 * @property {number[]} messages Op, source, destination and round, again and again. Its cells are processors.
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
 * @property {Store[]} stores From the outermost.
 * @property {{utilisation: number, lanes: number, resource: string, steps: Count, computeSteps: Count} | null} balance
 * @property {number} heaviest An entry of the report's tilings.
 * @property {Flow[]} dataflow
 * @property {Recording | null} recording
 */

export const run = /** @type {Run} */ (readData());
export const figures = run.report.analysis ?? run.report.simulation;

/** @param {number} layer */
export function layerName(layer) {
  const { name, line } = run.report.layers[layer] ?? { name: `layer ${layer + 1}`, line: null };
  return line === null ? name : `line ${line}: ${name}`;
}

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
