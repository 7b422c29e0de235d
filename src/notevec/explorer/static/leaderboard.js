import { ask, card, element, fixed, link, modelOptions, note, state, table } from "./page.js";

const interval = (row, value) => (row[value] === null ? row.status.replaceAll("_", " ") : `${fixed(row[value])} (${fixed(row.ci_low)} to ${fixed(row.ci_high)})`);
const items = ["Items used", (row) => (row.n_total === null ? "" : `${row.n_used} of ${row.n_total}`), (row) => row.n_used];

export function leaderboard(panel, study) {
  const name = (row) => (row.status === "failed" ? row.label : element("a", { href: link({ view: "model", model: row.model }, {}) }, row.label));
  const columns = [
    ["Corpus", (row) => row.corpus],
    ["Rank", (row) => row.rank],
    ["Model", name, (row) => row.label],
    ["Score (95% interval)", (row) => interval(row, "score"), (row) => row.score],
    ["May be best", (row) => (row.in_best_set ? "yes" : "")],
    items,
  ];
  if ("macro_f1" in study.models[0]) columns.push(["Macro-F1", (row) => fixed(row.macro_f1), (row) => row.macro_f1]);
  panel.append(note("Scores compare models within one corpus only. Click a heading to sort."), table(study.models, columns));
}

export async function modelPage(panel, study) {
  const { model } = state();
  const { parameters, scores } = await ask("model", { model });
  const tools = Object.entries({ nearest: "Nearest words", map: "Map" }).map(([view, title]) => element("a", { href: link({ view }) }, title));
  const scored = [["Benchmark", (row) => row.benchmark], ["Metric", (row) => row.metric], ["Value (95% interval)", (row) => interval(row, "value"), (row) => row.value], items];
  panel.append(
    element("h2", {}, new Map(modelOptions(study)).get(model) ?? model),
    element("div", { class: "row" }, tools),
    card("Scores, on the items that it covers", table(scores, scored)),
    element("p"),
    card("Settings", table(Object.entries(parameters), [["Setting", ([name]) => name], ["Value", ([, value]) => String(value)]]), note(model)),
  );
}
