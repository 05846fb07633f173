// A machine with stores: the reads and writes of each memory, and the loops that run at each.

import { counted, figures, largest, run } from "gridloom/data.js";
import { card, html, scroller, table } from "gridloom/dom.js";
import { describeFullness } from "gridloom/stores.js";
import { withTotals } from "gridloom/tables.js";

/** @typedef {import("gridloom/data.js").Level} Level */

const { report } = run;
const COUNTS = /** @type {const} */ (["reads", "writes", "energy"]);

/** @param {Level[]} entries */
function addUp(entries) {
  return COUNTS.map((count) => entries.reduce((sum, entry) => sum + BigInt(entry[count]), 0n));
}

/** @param {string} level */
function describePeak(level) {
  const store = run.stores.findIndex(({ name }) => name === level);
  const frames = run.recording?.film.frames ?? [];
  return store < 0 || frames.length === 0 ? "" : describeFullness(store, largest(frames.map(({ reserved }) => reserved[store])));
}

/** @param {Level[]} levels */
function listTotals(levels) {
  const rows = [...new Set(levels.map(({ level }) => level))].map((name) => [
    name,
    ...addUp(levels.filter(({ level }) => level === name)),
    describePeak(name),
  ]);
  const total = BigInt(figures?.energy ?? 0);
  const [, , accesses] = addUp(levels);
  const rest = [run.isCut ? "all else" : "operations and hops", "", "", total - accesses, ""];
  const list = table(["level", ...COUNTS, run.recording ? "at its fullest" : ""], [...rows, rest]);
  list.id = "level-totals";
  return withTotals(list, [["total", "", "", total]]);
}

/** @param {Level[]} levels */
function listArrays(levels) {
  const rows = levels.map((entry) => [entry.level, entry.name, ...addUp([entry]), entry.reuse.join(", ")]);
  const list = table(["level", "array", ...COUNTS, "reuse"], rows);
  list.id = "level-arrays";
  return list;
}

function describeTraffic() {
  const { traffic = 0, least_traffic: least } = report;
  const ratio = least ? `, ${(Number(traffic) / Number(least)).toFixed(2)} times the least possible` : "";
  return html("p", {}, `Traffic with ${run.stores[0].name}: ${counted(traffic, "word")}${ratio}.`);
}

export function levelsCard() {
  const { levels } = report;
  if (!levels) return null;
  const element = card("Reads and writes by level", describeTraffic(), scroller(listTotals(levels)), scroller(listArrays(levels)));
  element.id = "levels";
  return element;
}

/** @param {import("gridloom/data.js").Tiling} tiling */
function drawTiling({ loops, tiles }) {
  const nest = loops.map(({ level, loop, factor, parallel }, depth) => [
    level === loops[depth - 1]?.level ? "" : level,
    html(
      "code",
      { style: `padding-left: ${depth}ch` },
      `${parallel ? "pfor" : "for"} ${loop}${factor === null ? "" : ` in 0..${factor}`}`,
    ),
  ]);
  const held = tiles.map(({ name, source, memory, shape, reuse }) => [name, source, memory, shape.join("×"), reuse.join(", ")]);
  return [scroller(table(["level", "loop"], nest)), scroller(table(["tile of", "from", "in", "shape", "reuse"], held))];
}

export function loopsCard() {
  const { tilings = [] } = report;
  if (tilings.length === 0) return null;
  const names = tilings.map(({ statement, line }, k) =>
    [statement, line === null ? "" : `line ${line}`, k === run.heaviest ? "the heaviest" : ""].filter(Boolean).join(", "),
  );
  const menu = html("select", { "aria-label": "Statement" }, ...names.map((name) => html("option", {}, name)));
  menu.selectedIndex = Math.min(run.heaviest, tilings.length - 1);
  const view = html("div", { class: "beside" });
  const draw = () => view.replaceChildren(...drawTiling(tilings[menu.selectedIndex]));
  menu.addEventListener("change", draw);
  draw();
  const element = card("Loops by level", tilings.length > 1 ? html("p", {}, menu) : null, view);
  element.id = "loops";
  return element;
}
