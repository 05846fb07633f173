// Builds elements. A string only ever becomes text, never markup.

/** @typedef {Node | string | null} Child Null is left out. */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== null));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return html("section", { class: "card" }, html("h2", {}, title), ...children);
}

/**
 * Closes a card, so that it takes one line until it is asked for.
 * @param {HTMLElement | null} element
 */
export function folded(element) {
  const [heading, ...body] = element?.children ?? [];
  element?.append(html("details", {}, html("summary", {}, heading), ...body));
  return element;
}

/** @param {string} text */
export function notice(text) {
  return html("p", { class: "notice" }, text);
}

/**
 * A box for what may be too long or too wide. It takes the focus, so that keys can scroll it.
 * @param {Element} content
 */
export function scroller(content) {
  return html("div", { class: "scroll", tabindex: 0 }, content);
}

/** @param {string} colour */
export function swatch(colour) {
  return html("span", { class: "swatch", style: `background: ${colour}` });
}

const numbers = new Intl.NumberFormat("en-US");
const fractions = new Intl.NumberFormat("en-US", { notation: "scientific" });

/** @param {number | bigint} value */
export function formatNumber(value) {
  return (value > 0 && value < 0.1 ? fractions : numbers).format(value);
}

/** @param {number} fraction */
export function formatShare(fraction) {
  return `${(100 * fraction).toFixed(1)}%`;
}

const PREFIXES = ["a", "f", "p", "n", "µ", "m", "", "k", "M", "G"];

/**
 * With three digits and a metric prefix, as in `12.5 ms`.
 * @param {number} value
 * @param {string} unit
 */
export function formatMetric(value, unit) {
  const rounded = Number(value.toPrecision(3));
  const power = Math.floor(Number(rounded.toExponential().split("e")[1]) / 3);
  const prefix = PREFIXES[power + PREFIXES.indexOf("")];
  if (prefix === undefined) return `${rounded.toExponential()} ${unit}`;
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${prefix}${unit}`;
}

/**
 * A table whose columns of numbers are aligned to the right.
 * @param {string[]} headings
 * @param {(Child | number | bigint)[][]} rows
 */
export function table(headings, rows) {
  /** @param {unknown} cell */
  const isNumber = (cell) => typeof cell === "number" || typeof cell === "bigint";
  /** @param {unknown} cell */
  const isNumeral = (cell) => cell instanceof Element && cell.className === "number";
  const styles = headings.map((_, k) => ({
    class: rows.some((row) => isNumber(row[k]) || isNumeral(row[k])) ? "number" : "",
  }));
  const body = html("tbody");
  for (const row of rows) {
    const cells = row.map((cell) => (isNumber(cell) ? formatNumber(cell) : cell));
    body.append(html("tr", {}, ...cells.map((cell, k) => html("td", styles[k], cell))));
  }
  const head = headings.map((heading, k) => html("th", styles[k], heading));
  return html("table", {}, html("thead", {}, html("tr", {}, ...head)), body);
}
