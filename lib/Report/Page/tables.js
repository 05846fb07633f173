// Tables with totals, and tables that a click on a heading sorts.

import { button, formatNumber, html } from "gridloom/dom.js";

/** @typedef {string | number | bigint | null} Key Null comes last in either order. */

/**
 * A cell that is a number to `table`, and that has a spelling of its own.
 * @param {string} text
 */
export function numeral(text) {
  return html("span", { class: "number" }, text);
}

/**
 * @param {HTMLTableElement} element
 * @param {(import("gridloom/dom.js").Child | number | bigint)[][]} rows
 */
export function withTotals(element, rows) {
  const headings = element.rows[0].cells;
  for (const row of rows) {
    const cells = [...headings].map(({ className }, k) => {
      const cell = row[k] ?? null;
      return html("td", { class: className }, typeof cell === "object" || typeof cell === "string" ? cell : formatNumber(cell));
    });
    element.createTFoot().append(html("tr", {}, ...cells));
  }
  return element;
}

/**
 * @param {Key} a
 * @param {Key} b
 * @param {number} sign
 */
function compare(a, b, sign) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === "string" && typeof b === "string") return sign * a.localeCompare(b, "en", { numeric: true });
  return sign * (Number(a > b) - Number(a < b));
}

/**
 * Numbers sort the largest first and text from A on, and a second click turns the order around.
 * @param {HTMLTableElement} element
 * @param {Key[][]} keys For each cell of the body.
 * @param {(order: number[], column: number) => void} onSort
 */
export function sortable(element, keys, onSort = () => {}) {
  const [body] = element.tBodies;
  const rows = [...body.rows];
  const headings = [...element.rows[0].cells];
  headings.forEach((heading, column) => {
    const sort = () => {
      const before = heading.getAttribute("aria-sort");
      const descends = before ? before === "ascending" : heading.className === "number";
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
      const order = [...rows.keys()].sort((a, b) => compare(keys[a][column], keys[b][column], descends ? -1 : 1));
      body.append(...order.map((k) => rows[k]));
      onSort(order, column);
    };
    heading.replaceChildren(button(heading.textContent ?? "", sort, { title: "Sort" }));
  });
  return element;
}
