// The line below a drawing that gives the values at one place in it.

import { html } from "gridloom/dom.js";

/** The rows and columns by which each key moves. */
const MOVES = new Map([
  ["ArrowLeft", [0, -1]],
  ["ArrowUp", [-1, 0]],
  ["ArrowRight", [0, 1]],
  ["ArrowDown", [1, 0]],
]);

/**
 * Describes the point of `element` under the mouse, or the one that was last touched.
 * @param {SVGSVGElement} element
 * @param {(x: number, y: number) => string} describe
 */
export function readout(element, describe) {
  const line = html("p", { class: "readout muted" });
  /** @param {PointerEvent} event */
  const read = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(element.getScreenCTM()?.inverse());
    line.textContent = describe(x, y);
  };
  element.addEventListener("pointermove", read);
  element.addEventListener("pointerdown", read);
  // A finger leaves as soon as it is lifted, which is before its owner can read.
  element.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse" && document.activeElement !== element) line.replaceChildren();
  });
  return line;
}

/**
 * A readout for the cells of a board, with a cursor that the arrow keys move too.
 * @param {import("gridloom/board.js").Board} board
 * @param {number} start The cell that has the cursor at first.
 * @param {(cell: number) => string} describe
 */
export function cursorReadout(board, start, describe) {
  const { element, blocks } = board;
  const layer = board.addLayer("cell-cursor");
  let current = start;
  /** @param {number} cell */
  const select = (cell) => {
    current = cell;
    layer.replaceChildren(board.squares([cell], {}, Math.max(board.pitch, 6)));
    return `${board.name(cell)}: ${describe(cell)}`;
  };
  select(start);
  const line = readout(element, (x, y) => {
    const cell = board.find({ x, y });
    return cell === null ? "" : select(cell);
  });
  line.setAttribute("aria-live", "polite");
  element.setAttribute("tabindex", "0");
  // Screen readers keep the arrow keys to themselves in an image.
  element.setAttribute("role", "application");
  element.addEventListener("focus", () => (line.textContent = select(current)));
  element.addEventListener("keydown", (event) => {
    const move = MOVES.get(event.key);
    if (!move || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    const row = Math.min(Math.max(Math.floor(current / blocks.cols) + move[0], 0), blocks.rows - 1);
    const col = Math.min(Math.max((current % blocks.cols) + move[1], 0), blocks.cols - 1);
    line.textContent = select(row * blocks.cols + col);
  });
  return line;
}
