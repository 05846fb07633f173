// The source with the cost of each line, beside the loops that it became.

import { arrowKey } from "gridloom/arrows.js";
import { counted, figures, largest, run, seriesOf } from "gridloom/data.js";
import { card, formatNumber, html, scroller, table } from "gridloom/dom.js";

/** @typedef {import("gridloom/data.js").LineCost} LineCost */
/** @typedef {import("gridloom/data.js").Listing} Listing */

/**
 * A line that wraps below its own indentation, with comments and grid ops set off.
 * @param {string} line
 */
function code(line) {
  const indent = Math.min(line.search(/\S|$/), 40);
  const pieces = line.trimStart().split(/("(?:[^"\\]|\\.)*"|\/\/.*|(?<![#!\w])grid\.\w+(?!\w| =))/);
  const marked = pieces.map((piece, k) => {
    if (k % 2 === 0 || piece.startsWith('"')) return piece;
    return html(piece.startsWith("//") ? "i" : "b", {}, piece);
  });
  return html("code", { style: `padding-left: ${indent + 4}ch` }, ...marked);
}

/** @param {LineCost} cost */
function listTransfers({ transfers }) {
  const names = transfers.map(({ kind, array, energy }) =>
    html("span", { title: `energy ${formatNumber(BigInt(energy))}` }, arrowKey(seriesOf(array)), `${kind} of ${array}`),
  );
  return html("div", { class: "transfers" }, ...names);
}

/** @param {"ops" | "energy"} figure */
function costColumn(figure) {
  const most = largest(run.costs.map((cost) => Number(cost[figure])));
  return (/** @type {LineCost | undefined} */ cost) => {
    if (!cost || cost[figure] === 0) return html("td");
    const style = `--share: ${(100 * Number(cost[figure])) / most}%`;
    return html("td", { class: `number cost ${figure}`, style }, formatNumber(BigInt(cost[figure])));
  };
}

/**
 * @param {string} title
 * @param {Listing} listing
 * @param {string[]} columns The headings between the number and the text.
 * @param {HTMLTableRowElement[]} rows
 */
function pane(title, { first, total, lines }, columns, rows) {
  const last = first + lines.length - 1;
  const extent = lines.length < total ? ` (lines ${first} to ${last} of ${total})` : "";
  const headings = ["", ...columns].map((name) => html("th", { class: "number" }, name));
  const head = html("thead", {}, html("tr", {}, ...headings, html("th", {}, title + extent)));
  return html("div", { class: "scroll listing", tabindex: 0 }, html("table", {}, head, html("tbody", {}, ...rows)));
}

/** @param {Listing} source */
function sourcePane(source) {
  /** @type {("ops" | "energy")[]} */
  const names = run.recording ? ["ops", "energy"] : ["energy"];
  const columns = names.map(costColumn);
  const costs = new Map(run.costs.filter(({ file }) => file === null).map((cost) => [cost.line, cost]));
  const rows = source.lines.map((line, k) => {
    const number = source.first + k;
    const cost = costs.get(number);
    return html(
      "tr",
      { "data-line": number, ...(cost && { tabindex: 0 }) },
      html("td", { class: "number muted" }, String(number)),
      ...columns.map((column) => column(cost)),
      html("td", {}, code(line), cost?.transfers.length ? listTransfers(cost) : null),
    );
  });
  return pane(run.file, source, names, rows);
}

/** @param {Listing} loops */
function loopsPane(loops) {
  const rows = loops.lines.map((line, k) => {
    const origin = loops.origins?.[k];
    return html(
      "tr",
      origin ? { "data-line": origin } : {},
      html("td", { class: "number muted" }, origin ? String(origin) : ""),
      html("td", {}, code(line)),
    );
  });
  return pane("The mapped loops, by the line that each comes from", loops, [], rows);
}

/**
 * Marks all rows of the source line under the pointer or the focus. A click or the focus also
 * brings them into view.
 * @param {HTMLElement} panes
 */
function linkRows(panes) {
  for (const type of ["pointerover", "focusin", "click"]) {
    panes.addEventListener(type, ({ target }) => {
      const row = /** @type {Element} */ (target).closest("tr");
      const selector = `[data-line="${row?.dataset.line}"]`;
      for (const other of panes.querySelectorAll(".linked")) other.classList.remove("linked");
      for (const other of panes.querySelectorAll(selector)) other.classList.add("linked");
      for (const side of type === "pointerover" ? [] : panes.children) {
        const first = side.querySelector(selector);
        if (first instanceof HTMLElement && !side.contains(row))
          side.scrollTop = first.offsetTop - side.clientHeight / 3;
      }
    });
  }
}

/** The costs whose lines are not listed. */
function listElsewhere() {
  const { first, lines } = run.listings.source ?? { first: 0, lines: [] };
  const rows = run.costs
    .filter(({ file, line }) => file !== null || line < first || line >= first + lines.length)
    .map((cost) => [
      cost.line > 0 ? `${cost.file ?? run.file}:${cost.line}` : "no line",
      run.recording ? BigInt(cost.ops) : "",
      BigInt(cost.energy),
      listTransfers(cost),
    ]);
  if (rows.length === 0) return null;
  return html(
    "div",
    { class: "elsewhere" },
    html("p", { class: "muted" }, `Costs at ${counted(rows.length, "location")} whose text is not on this page:`),
    scroller(table(["location", run.recording ? "ops" : "", "energy", ""], rows)),
  );
}

/** How the energy of the lines makes up the whole. */
function addUpEnergy() {
  if (!figures) return null;
  const total = BigInt((run.report.simulation ?? figures).energy);
  const listed = run.costs.reduce((sum, { energy }) => sum + BigInt(energy), 0n);
  const rest = run.isCut ? "that this page cannot place" : "of operations, loads and stores, which only a simulation gives by line";
  const text =
    listed === total
      ? `The lines add up to the whole energy, ${formatNumber(total)}.`
      : `The lines add up to ${formatNumber(listed)}. With ${formatNumber(total - listed)} ${rest}, the energy is ${formatNumber(total)}.`;
  return html("p", { id: "line-total" }, text);
}

export function listingsCard() {
  const { source, loops } = run.listings;
  const panes = html("div", { class: "panes" }, source && sourcePane(source), loops && loopsPane(loops));
  linkRows(panes);
  const remark = html("p", { class: "muted" }, "A transfer that serves several accesses has all its energy at one of them.");
  const element = loops
    ? card(source ? "Source and mapped loops" : "Mapped loops", addUpEnergy(), remark, panes, listElsewhere())
    : card("Source", addUpEnergy(), panes, listElsewhere());
  element.id = "source";
  return element;
}
