// What every page has: its data, a header, keys, and a light and a dark theme.

import { button, html } from "gridloom/dom.js";

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** How many colours base.css has for series. */
export const SERIES_COLOURS = 7;

/**
 * The value that was given to `printPage`.
 * @returns {unknown}
 */
export function readData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/**
 * The CSS colour of a series. Those past the palette share a grey.
 * @param {number} index
 */
export function seriesColour(index) {
  return `var(--series-${index >= 0 && index < SERIES_COLOURS ? index : "other"})`;
}

/**
 * The same, but past the palette each has a hue of its own, a golden angle from the one before.
 * @param {number} index
 */
export function distinctColour(index) {
  return index < SERIES_COLOURS ? seriesColour(index) : `hsl(${(index * 137.5) % 360} 55% ${[42, 58][index % 2]}%)`;
}

/** @param {() => void} action */
export function onThemeChange(action) {
  new MutationObserver(action).observe(root, { attributeFilter: ["data-theme"] });
}

/**
 * Binds keys, by the names of `KeyboardEvent.key`, with letters in lower case.
 * The browser keeps its shortcuts.
 * @param {Record<string, (event: KeyboardEvent) => void>} actions
 * @param {(focused: EventTarget | null) => boolean} applies
 */
export function onKeys(actions, applies) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(actions, key)) return;
    if (!applies(event.target)) return;
    event.preventDefault();
    actions[key](event);
  });
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  root.dataset.theme = isDark ? "dark" : "light";
}

/**
 * @template Result
 * @param {() => Result} action
 */
export function inLightTheme(action) {
  const wasDark = root.dataset.theme === "dark";
  setTheme(false);
  const result = action();
  setTheme(wasDark);
  return result;
}

/**
 * Takes the system's theme, and adds the header.
 * @param {string} title
 * @param {string} subtitle
 */
export function startPage(title, subtitle) {
  setTheme(prefersDark.matches);
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  const toggle = () => setTheme(root.dataset.theme !== "dark");
  // In a menu, a letter chooses an entry.
  onKeys({ t: toggle }, (focused) => !(focused instanceof HTMLSelectElement));
  document.body.append(
    html(
      "header",
      {},
      html("h1", {}, title),
      html("p", { class: "muted" }, subtitle),
      button("Theme", toggle, { title: "Light or dark (T)" }),
    ),
  );
}
