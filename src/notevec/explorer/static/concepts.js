// Move words between named concepts, and see the topics refitted under them.
import { ask, button, card, element, fixed, form, modelOptions, note, problem, select, state, table } from "./page.js";

// Unsaved work outlives a change of view.
const drafts = new Map();
addEventListener("beforeunload", (event) => [...drafts.values()].some((draft) => draft.isChanged) && event.preventDefault());

const TOPICS = [["Topic", (row) => row.name], ["Its words", (row) => row.words.join(", ")], ["Coherence", (row) => fixed(row.coherence), (row) => row.coherence]];
const summary = (title, topics) =>
  card(`${title}: coherence ${fixed(topics.reduce((sum, topic) => sum + topic.coherence, 0) / topics.length)}`, table(topics, TOPICS));

function conceptCard(concept, draft, chosen, changed) {
  const take = (words) => {
    draft.concepts.forEach((other) => (other.words = other.words.filter((word) => !words.includes(word))));
    concept.words.push(...words);
    changed();
  };
  const chips = concept.words.map((word) =>
    element("button", {
      type: "button",
      draggable: "true",
      "aria-pressed": "false",
      onclick: (event) => event.target.setAttribute("aria-pressed", String(chosen.delete(word) ? false : Boolean(chosen.add(word)))),
      ondragstart: () => chosen.add(word),
    }, word),
  );
  const rename = (event) => {
    concept.name = event.target.value.trim() || concept.name;
    changed(false);
  };
  const name = element("input", { value: concept.name, "aria-label": "Concept's name", maxlength: 200, onchange: rename });
  const drop = { ondragover: (event) => event.preventDefault(), ondrop: (event) => (event.preventDefault(), take([...chosen])) };
  return element("section", { class: "card concept", ...drop }, name, element("div", { class: "words" }, chips), element("div", { class: "row" }, button("Move here", () => take([...chosen]))));
}

export async function concepts(panel, study) {
  const options = modelOptions(study);
  const { model = options[0][0], saved = "" } = state();
  const menu = form("", select("Model", "model", options));
  panel.append(menu);
  const start = await ask("concepts", { model, saved });
  menu.append(select("Start from", "saved", [["", "the k-means groups"], ...start.saved.map((name) => [name, name])]));
  const key = JSON.stringify([model, saved]);
  if (!drafts.has(key)) drafts.set(key, { concepts: Object.entries(start.concepts).map(([name, words]) => ({ name, words })) });
  const [draft, chosen] = [drafts.get(key), new Set()];
  const [board, results, message] = [element("div", { class: "cards" }), element("div", { class: "cards", id: "topics" }), element("div", { role: "status" })];

  // Two concepts with one name are one.
  const query = () => ({
    model,
    concepts: Object.fromEntries([...Map.groupBy(draft.concepts, (own) => own.name)].map(([name, own]) => [name, own.flatMap((concept) => concept.words)])),
  });
  let newest = 0;
  async function refit() {
    const turn = ++newest;
    const after = await ask("topics", query()).then((topics) => summary("After", topics), (error) => card("After", problem(error.message)));
    if (turn === newest) results.replaceChildren(summary("Before, under the k-means groups", start.before), after);
  }
  function draw() {
    chosen.clear();
    board.replaceChildren(...draft.concepts.map((concept) => conceptCard(concept, draft, chosen, changed)));
  }
  function changed(hasMoved = true) {
    draft.isChanged = true;
    message.replaceChildren();
    if (hasMoved) draw();
    refit();
  }
  const add = () => (draft.concepts.push({ name: `concept ${draft.concepts.length + 1}`, words: [] }), draw());
  const remove = () => (draft.concepts.forEach((own) => (own.words = own.words.filter((word) => !chosen.has(word)))), changed());
  async function save() {
    try {
      const { name, path } = await ask("save", query());
      draft.isChanged = false;
      menu.elements.saved.append(element("option", { value: name }, name));
      message.replaceChildren(note(`Saved as ${path}. To have a run fit these topics, add to the study: topics: {concepts: ${path}}`));
    } catch (error) {
      message.replaceChildren(problem(error.message));
    }
  }
  panel.append(
    note("Click words and then “Move here”, or drag them. Coherence is how often a topic's words share a note, from −1 to 1."),
    element("div", { class: "row" }, button("New concept", add), button("Remove the chosen words", remove), button("Save", save)),
    message,
    board,
    results,
  );
  draw();
  await refit();
}
