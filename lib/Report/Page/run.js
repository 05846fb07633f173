// The page of grid-run.

import { chainCard } from "gridloom/chain.js";
import { counted, figures, run } from "gridloom/data.js";
import { dataflowCard } from "gridloom/dataflow.js";
import { card, folded, formatMetric, formatShare, html, notice, scroller, table } from "gridloom/dom.js";
import { heatCard } from "gridloom/heat.js";
import { layersCard } from "gridloom/layers.js";
import { layoutsCard } from "gridloom/layouts.js";
import { levelsCard, loopsCard } from "gridloom/levels.js";
import { listingsCard } from "gridloom/listings.js";
import { Player } from "gridloom/player.js";
import { startPage } from "gridloom/shell.js";

const { report, recording } = run;

function explainNoPlayer() {
  return notice(
    recording
      ? "There is nothing to play: no processor computes or sends anything."
      : "This run was not simulated, so the page has only what the analysis knows. Drop " +
          "--no-simulate for the player, the heat maps and the operations of each line.",
  );
}

function describeMeasures() {
  const measures = /** @type {const} */ ([
    ["time", report.seconds, "s"],
    ["energy", report.joules, "J"],
    ["power", report.watts, "W"],
    ["energy × delay", report.energy_delay, "Js"],
  ]);
  const known = measures.flatMap(([name, value, unit]) => (value === null ? [] : [`${name} ${formatMetric(value, unit)}`]));
  return known.length > 0 ? html("p", { id: "measures" }, html("b", {}, "On the chip: "), known.join(", ")) : null;
}

function describeBalance() {
  if (!run.balance || !figures) return null;
  const { utilisation, lanes, resource, steps, computeSteps } = run.balance;
  const [bounding, computing] = [steps, computeSteps].map((part) => formatShare(Number(part) / Math.max(Number(figures?.steps), 1)));
  const bound =
    resource === "compute"
      ? `compute for ${computing} of the steps`
      : `${resource} for ${bounding} of the steps, and compute for ${computing}`;
  return html(
    "div",
    {},
    html("p", { id: "utilisation" }, html("b", {}, "Utilisation: "), `${formatShare(utilisation)} of the ${lanes === 1 ? "processors" : "lanes"}`),
    html("p", { id: "bound" }, html("b", {}, "Bound by: "), bound),
  );
}

function figuresCard() {
  const { analysis, simulation } = report;
  const rows = ["energy", "depth", "wire_depth", "steps", "words", "ops", "peak_ops", "peak_memory"].map((name) => [
    name.replace("_", "-"),
    ...[analysis, simulation].map((witness) => (witness ? BigInt(witness[name]) : "–")),
  ]);
  const bounds = report.lower_bounds
    .filter(({ ratio }) => ratio !== null)
    .map(({ name, figure, formula, ratio }) =>
      html("li", {}, `${figure}: ${Number(ratio).toFixed(2)} times the ${name}, ${formula}`),
    );
  const notes = report.mapping.map(({ line, node, note }) =>
    html("li", {}, html("b", {}, line === null ? `${node || "A nest"}: ` : `Line ${line}: `), note),
  );
  const element = card(
    "Figures and mapping",
    html(
      "div",
      { class: "beside" },
      scroller(table(["", "analysis", "simulation"], rows)),
      html(
        "div",
        {},
        describeMeasures(),
        describeBalance(),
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
  const rows = report.ranking.map(({ name, figures: own, verdict, on_front: isOnFront }, k) => [
    k === 0 ? html("b", {}, name) : name,
    ...["energy", "depth", "steps"].map((figure) => (own ? BigInt(own[figure]) : "–")),
    (k === 0 ? "chosen" : verdict) + (isOnFront ? "; on the Pareto front" : ""),
  ]);
  const element = card(
    `The search, by ${report.objective}`,
    scroller(table(["mapping", "energy", "depth", "steps", "verdict"], rows)),
  );
  element.id = "search";
  return element;
}

const memory = report.memory_bytes === null ? counted(report.memory, "word") : counted(report.memory_bytes, "byte");
startPage(`@${report.function}`, `${run.file} on ${report.grid.join("×")} processors with ${memory} each, ${report.machine}`);
const player = recording?.film.frames.length ? new Player(recording.film, recording.chain) : null;
// For a whole program these run to many screens.
const details = [layoutsCard(), listingsCard(), searchCard()];
document.body.append(
  html(
    "main",
    {},
    player?.element ?? explainNoPlayer(),
    layersCard(player),
    dataflowCard(player),
    figuresCard(),
    levelsCard(),
    loopsCard(),
    recording && heatCard(recording),
    chainCard(),
    ...(report.layers.length > 1 ? details.map(folded) : details),
    run.isCut ? notice("Some long lists are cut short on this page.") : null,
  ),
);
