// The page of grid-run.

import { chainCard } from "gridloom/chain.js";
import { counted, run } from "gridloom/data.js";
import { card, html, table } from "gridloom/dom.js";
import { heatCard } from "gridloom/heat.js";
import { layoutsCard } from "gridloom/layouts.js";
import { listingsCard } from "gridloom/listings.js";
import { Player } from "gridloom/player.js";
import { startPage } from "gridloom/shell.js";

const { report, recording } = run;

/** @param {string} text */
function notice(text) {
  return html("p", { class: "notice" }, text);
}

function playerCard() {
  if (!recording)
    return notice(
      "This run was not simulated, so the page has only what the analysis knows. Drop " +
        "--no-simulate for the player, the heat maps and the operations of each line.",
    );
  if (recording.film.frames.length === 0)
    return notice("There is nothing to play: no processor computes or sends anything.");
  return new Player(recording.film, recording.chain).element;
}

function figuresCard() {
  const { analysis, simulation } = report;
  const rows = ["energy", "depth", "wire_depth", "steps", "words", "ops", "peak_ops", "peak_memory"].map((name) => [
    name.replace("_", "-"),
    ...[analysis, simulation].map((figures) => (figures ? BigInt(figures[name]) : "–")),
  ]);
  const bounds = report.lower_bounds
    .filter(({ ratio }) => ratio !== null)
    .map(({ name, figure, formula, ratio }) =>
      html("li", {}, `${figure}: ${Number(ratio).toFixed(2)} times the ${name}, ${formula}`),
    );
  const notes = report.mapping.map(({ line, note }) =>
    html("li", {}, html("b", {}, line === null ? "A nest: " : `Line ${line}: `), note),
  );
  const element = card(
    "Figures and mapping",
    html(
      "div",
      { class: "beside" },
      table(["", "analysis", "simulation"], rows),
      html(
        "div",
        {},
        notes.length > 0 ? html("ul", { class: "scroll", tabindex: 0 }, ...notes) : null,
        bounds.length > 0 ? html("ul", { class: "muted" }, ...bounds) : null,
        report.analysis_unknown ? notice(`No analysis: ${report.analysis_unknown}`) : null,
        html("p", {}, `Check: ${run.check}`),
      ),
    ),
  );
  element.id = "figures";
  return element;
}

function searchCard() {
  if (report.ranking.length === 0) return null;
  const rows = report.ranking.map(({ name, figures, verdict, on_front: isOnFront }, k) => [
    k === 0 ? html("b", {}, name) : name,
    ...["energy", "depth", "steps"].map((figure) => (figures ? BigInt(figures[figure]) : "–")),
    (k === 0 ? "chosen" : verdict) + (isOnFront ? "; on the Pareto front" : ""),
  ]);
  const element = card(
    `The search, by ${report.objective}`,
    html("div", { class: "scroll", tabindex: 0 }, table(["mapping", "energy", "depth", "steps", "verdict"], rows)),
  );
  element.id = "search";
  return element;
}

const memory = report.memory_bytes === null ? counted(report.memory, "word") : counted(report.memory_bytes, "byte");
startPage(`@${report.function}`, `${report.grid.join("×")} processors with ${memory} each, ${report.machine}`);
document.body.append(
  html(
    "main",
    {},
    playerCard(),
    figuresCard(),
    recording && heatCard(recording.heat),
    chainCard(),
    layoutsCard(),
    listingsCard(),
    searchCard(),
    run.isCut ? notice("Some long lists are cut short on this page.") : null,
  ),
);
