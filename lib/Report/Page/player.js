// Steps through the rounds of the simulation.

import { arrowKey } from "gridloom/arrows.js";
import { counter, COUNTERS } from "gridloom/counters.js";
import { counted, describeBlock, layerName, run } from "gridloom/data.js";
import { button, formatNumber, html, notice } from "gridloom/dom.js";
import { scrubber } from "gridloom/scrubber.js";
import { onKeys } from "gridloom/shell.js";
import { Stage } from "gridloom/stage.js";

const hasLayers = run.report.layers.length > 1;
/** Frames in a second. */
const SPEEDS = [1, 3, 10, 30];
const KEYS = [
  ["Space", "play"],
  ["← →", "step"],
  ["Shift ← →", "ten steps"],
  ["Home End", "first, last"],
  ["+ −", "speed"],
  ["1–8", "hide an array"],
  ["C", "critical chain"],
  ["T", "theme"],
];

/**
 * @param {string} key The class of the sample.
 * @param {string} text
 */
function explain(key, text) {
  return html("li", {}, html("span", { class: `key ${key}` }), text);
}

/** @param {import("gridloom/data.js").Film} film */
function describeAggregation({ roundsPerFrame }) {
  const exception = hasLayers ? ", and fewer where a layer ends" : "";
  const sentences = [
    run.blocks.side > 1 ? `Each square is ${describeBlock(run.blocks)}.` : "",
    roundsPerFrame > 1 ? `Each step of the player sums ${counted(roundsPerFrame, "round")}, not counting idle ones${exception}.` : "",
  ].filter(Boolean);
  if (sentences.length === 0) return null;
  return notice(`Aggregated. ${sentences.join(" ")} The counters are exact.`);
}

export class Player {
  /**
   * @param {import("gridloom/data.js").Film} film At least one frame.
   * @param {import("gridloom/data.js").Chain} chain
   */
  constructor(film, chain) {
    this.film = film;
    this.last = film.frames.length - 1;
    this.position = 0;
    /** The interval, while it plays. */
    this.timer = 0;
    /** @type {Set<number>} */
    this.hidden = new Set();
    this.showsChain = false;

    this.stage = new Stage(film.frames, chain);
    const names = [...run.series, ...(run.otherArrays ? [counted(run.otherArrays, "other array")] : [])];
    this.words = this.stage.arrows.map((arrows) => {
      const words = names.map(() => 0);
      for (const [series, , , count] of arrows) words[series] += count;
      return words;
    });
    this.scrubber = scrubber(this.words, film.frames, (position) => this.seek(position));
    this.counters = COUNTERS.map((figure, k) => counter(figure, film.frames[this.last].figures[k]));
    this.title = html("span", { id: "round" });
    this.undrawn = notice("");
    this.playButton = button("Play", () => this.togglePlay(), { class: "play" });
    this.chainButton = button("Critical chain", () => this.toggleChain());
    this.speed = html("select", { "aria-label": "Speed" });
    this.speed.append(...SPEEDS.map((rate) => html("option", {}, `${rate} / s`)));
    this.speed.selectedIndex = this.last < 60 ? 1 : 2;
    this.speed.addEventListener("change", () => this.changeSpeed(0));
    this.layer = html("select", { id: "layer", "aria-label": "Layer" });
    this.layer.append(...run.report.layers.map((_, k) => html("option", {}, `${k + 1}. ${layerName(k)}`)));
    this.layer.addEventListener("change", () => this.seekLayer(this.layer.selectedIndex));
    this.legend = names.map((name, series) => {
      const amount = html("span", { class: "muted number" });
      const entry = button("", () => this.toggleSeries(series), { role: "checkbox" });
      entry.append(arrowKey(series), html("span", { class: "name", title: name }, name), amount);
      return { entry, amount };
    });

    this.element = this.layOut();
    this.bindKeys();
    this.show();
  }

  layOut() {
    const controls = html(
      "div",
      { class: "controls" },
      button("‹", () => this.seek(this.position - 1), { "aria-label": "Previous round" }),
      this.playButton,
      button("›", () => this.seek(this.position + 1), { "aria-label": "Next round" }),
      this.speed,
      this.chainButton,
    );
    const panel = html(
      "div",
      { class: "panel" },
      html("h2", {}, this.title, html("span", { class: "muted" }, ` of ${formatNumber(this.film.rounds)}, counted from 0`)),
      html("div", { class: "counters" }, ...this.counters.map(({ element }) => element)),
      controls,
      hasLayers ? this.layer : null,
      this.scrubber.element,
      html("div", { class: "legend" }, ...this.legend.map(({ entry }) => entry)),
      describeAggregation(this.film),
      this.undrawn,
    );
    const help = html(
      "div",
      { class: "help" },
      html(
        "ul",
        { class: "explanations muted" },
        explain("thick", "this round's messages, thicker for more words"),
        explain("thin", "earlier messages"),
        run.blocks.side > 1 ? explain("ring", "messages within a block") : null,
        explain("square", "computes in this round, stronger for more work"),
      ),
      html("p", { class: "keys muted" }, ...KEYS.map(([key, does]) => html("span", {}, html("kbd", {}, key), ` ${does}`))),
    );
    const grid = html("div", { class: "stage" }, this.stage.board.element, this.stage.readout);
    return html("section", { class: "card player", id: "player" }, grid, panel, help);
  }

  bindKeys() {
    const series = this.legend.map((_, k) => [String(k + 1), () => this.toggleSeries(k)]);
    /** @type {Parameters<typeof onKeys>[0]} */
    const actions = {
      " ": () => this.togglePlay(),
      ArrowLeft: (event) => this.seek(this.position - (event.shiftKey ? 10 : 1)),
      ArrowRight: (event) => this.seek(this.position + (event.shiftKey ? 10 : 1)),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
      c: () => this.toggleChain(),
      ...Object.fromEntries(series),
    };
    // Whatever else has the focus has its own use for these keys.
    onKeys(actions, (focused) => focused === document.body || focused === this.scrubber.slider);
  }

  /**
   * Goes to the step in which a layer starts. One that does nothing has none, and gets the step before.
   * @param {number} layer
   */
  seekLayer(layer) {
    const { frames } = this.film;
    const next = frames.findIndex((frame) => frame.layer >= layer);
    this.seek(next < 0 ? this.last : next - Number(frames[next].layer > layer));
    this.layer.selectedIndex = layer;
  }

  /**
   * The same from elsewhere on the page.
   * @param {number} layer
   */
  visitLayer(layer) {
    this.seekLayer(layer);
    this.element.scrollIntoView();
    this.scrubber.slider.focus({ preventScroll: true });
  }

  /** @param {number} position */
  seek(position) {
    this.pause();
    this.position = Math.min(Math.max(position, 0), this.last);
    this.show();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.playButton.textContent = "Play";
  }

  play() {
    this.pause();
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => {
      this.position = Math.min(this.position + 1, this.last);
      this.show();
      if (this.position === this.last) this.pause();
    }, 1000 / SPEEDS[this.speed.selectedIndex]);
  }

  togglePlay() {
    if (this.timer) return this.pause();
    if (this.position === this.last) this.seek(0);
    this.play();
  }

  /** @param {number} change */
  changeSpeed(change) {
    if (SPEEDS[this.speed.selectedIndex + change]) this.speed.selectedIndex += change;
    if (this.timer) this.play();
  }

  /** @param {number} series */
  toggleSeries(series) {
    if (!this.hidden.delete(series)) this.hidden.add(series);
    this.show();
  }

  toggleChain() {
    this.showsChain = !this.showsChain;
    this.show();
  }

  show() {
    const { rounds, figures, layer } = this.film.frames[this.position];
    const [first, last] = rounds.map(formatNumber);
    const title = first === last ? `Round ${first}` : `Rounds ${first}–${last}`;
    this.title.textContent = title;
    this.layer.selectedIndex = layer;
    this.scrubber.show(this.position, title);
    this.stage.show(this.position, this.hidden, this.showsChain);
    this.counters.forEach((each, k) => each.show(figures[k]));
    this.chainButton.setAttribute("aria-pressed", String(this.showsChain));

    const words = this.words[this.position];
    this.legend.forEach(({ entry, amount }, series) => {
      entry.setAttribute("aria-checked", String(!this.hidden.has(series)));
      amount.textContent = counted(words[series], "word");
    });
    const before = this.film.frames[this.position - 1]?.figures[COUNTERS.length] ?? 0;
    const undrawn = words.reduce((rest, drawn) => rest - drawn, figures[COUNTERS.length] - before);
    this.undrawn.hidden = undrawn === 0;
    this.undrawn.textContent = `Too many arrows: another ${counted(undrawn, "word")} are not drawn.`;
  }
}
