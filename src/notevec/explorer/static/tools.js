// Nearest words, similarity and analogies, for one model or two side by side.
import { ask, button, card, download, element, explain, fixed, form, link, modelOptions, note, select, state, table, termField } from "./page.js";

const terms = (text = "") => text.split(/[,;\n]/).map((term) => term.trim()).filter(Boolean);
const count = () => Number(state().count ?? 10);
const countField = () =>
  element("label", { class: "narrow" }, "Words", element("input", { name: "count", type: "number", min: 1, max: 1000, value: count() }));
const textField = (title, name) => element("label", { class: "half" }, title, element("textarea", { name, rows: 3 }, state()[name]));

const WORDS = [
  ["Word", (row) => element("a", { href: link({ view: "nearest", positive: row.word, negative: "" }) }, row.word), (row) => row.word],
  ["Similarity", (row) => fixed(row.similarity), (row) => row.similarity],
];
const MEASURES = [["Measure", (row) => row.measure], ["Value", (row) => row.value]];

async function answer(tool, model, query, columns, fields) {
  try {
    const { rows, csv, remark } = await ask(tool, { model, ...query });
    const json = JSON.stringify({ model, query, results: rows }, null, 1);
    const files = [button("CSV", () => download(`${tool}.csv`, `\ufeff${csv}`)), button("JSON", () => download(`${tool}.json`, json))];
    return [remark && note(remark), table(rows, columns), element("div", { class: "row" }, files)].filter(Boolean);
  } catch (error) {
    return [explain(error, fields)];
  }
}

async function run(panel, study, { tool, fields, names, query, columns, hint, needed = names }) {
  const options = modelOptions(study);
  const choice = [select("Model", "model", options, { class: "half" }), select("Beside it", "second", [["", "no second model"], ...options], { class: "half" })];
  panel.append(form("Ask", ...choice, ...fields));
  const given = state();
  if (!names.some((name) => given[name]?.trim())) return panel.append(note(hint));
  if (needed.some((name) => !given[name]?.trim())) return panel.append(explain(new Error("Fill in every field.")));
  const models = [given.model ?? options[0][0], given.second].filter(Boolean);
  const cards = models.map((model) => card(new Map(options).get(model) ?? model));
  panel.append(element("div", { class: "cards" }, cards));
  await Promise.all(models.map(async (model, at) => cards[at].append(...(await answer(tool, model, query, columns, names)))));
}

export const nearest = (panel, study) =>
  run(panel, study, {
    tool: "nearest",
    fields: [termField("Near to", "positive", "chest pain, nausea"), termField("And far from", "negative"), countField()],
    names: ["positive", "negative"],
    needed: [],
    query: { positive: terms(state().positive), negative: terms(state().negative), count: count() },
    columns: WORDS,
    hint: "Type a word or a phrase, or several with commas between. Near words are used alike, and may be opposites.",
  });

export const similarity = (panel, study) =>
  run(panel, study, {
    tool: "similarity",
    fields: [textField("First", "one"), textField("Second", "other")],
    names: ["one", "other"],
    query: { one: state().one, other: state().other },
    columns: MEASURES,
    hint: "Type two words, lists or texts. Each model has its own scale, so compare values within one model.",
  });

export const analogy = (panel, study) =>
  run(panel, study, {
    tool: "analogy",
    fields: [termField("This", "a", "kidney"), termField("is to this", "b", "renal"), termField("as this is to what?", "c", "liver"), countField()],
    names: ["a", "b", "c"],
    query: { a: state().a, b: state().b, c: state().c, count: count() },
    columns: WORDS,
    hint: "Type three terms.",
  });
