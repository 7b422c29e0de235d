// What every view is built from. Text only ever enters the page as text nodes.

export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const note = (...text) => element("p", { class: "note" }, ...text);
export const problem = (...text) => element("p", { class: "error", role: "alert" }, ...text);
export const card = (title, ...children) => element("section", { class: "card" }, element("h2", {}, title), ...children);
export const button = (text, onclick) => element("button", { type: "button", onclick }, text);
export const fixed = (number, digits = 3) => (number === null || number === undefined ? "" : number.toFixed(digits));

// The view and its query stand after the #, so each has a link and none reaches a server's log.
export const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const link = (changes, from = state()) =>
  `#${new URLSearchParams(Object.entries({ ...from, ...changes }).filter(([, value]) => value))}`;

export async function ask(path, query) {
  // A mistake in a query is an answer like any other, and no failure for the browser to log.
  const headers = { "Content-Type": "application/json", "Notevec-Page": "1" };
  let answer;
  try {
    answer = await (await fetch(`api/${path}`, query ? { method: "POST", headers, body: JSON.stringify(query) } : { headers })).json();
  } catch {
    throw new Error("The explorer did not answer. Is `notevec explore` still running?");
  }
  if (answer.error) throw Object.assign(new Error(answer.error[0].toUpperCase() + answer.error.slice(1)), answer);
  return answer;
}

// Columns are [title, cell of a row, value to sort by].
export function table(rows, columns) {
  const body = element("tbody");
  const fill = (sorted) =>
    body.replaceChildren(...sorted.map((row) => element("tr", {}, columns.map(([, cell]) => element("td", {}, cell(row))))));
  const heads = columns.map(([title, cell, key = cell]) => {
    const head = element("th", { scope: "col" }, button(title, () => {
      const direction = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const order = (a, b) => (a === null) - (b === null) || direction * ((a > b) - (a < b));
      fill([...rows].sort((a, b) => order(key(a) ?? null, key(b) ?? null)));
    }));
    return head;
  });
  fill(rows);
  return element("div", { class: "scroll" }, element("table", {}, element("thead", {}, element("tr", {}, heads)), body));
}

export function download(name, text) {
  const url = URL.createObjectURL(new Blob([text]));
  element("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 10000);
}

export function select(title, name, options, extra = {}) {
  const chosen = state()[name];
  const items = options.map(([value, text]) => element("option", { value, selected: value === chosen && "" }, text));
  return element("label", extra, title, element("select", { name, onchange: (event) => event.target.form.requestSubmit() }, items));
}

export const titleOf = (model) => `${model.corpus}: ${model.label}`;
export const modelOptions = (study) => study.models.filter((model) => model.status !== "failed").map((model) => [model.model, titleOf(model)]);

// A field whose last comma-separated term is completed from the chosen model.
export function termField(title, name, placeholder = "") {
  const choices = element("datalist", { id: `${name}-choices` });
  const input = element("input", { name, placeholder, value: state()[name] ?? "", list: choices.id, autocomplete: "off", autocapitalize: "none" });
  input.oninput = async () => {
    const typed = input.value;
    const [, before, start] = typed.match(/^(.*,\s*|)(.*)$/);
    const query = { model: input.form.elements.model.value, start };
    const { rows } = start.trim() ? await ask("complete", query).catch(() => ({ rows: [] })) : { rows: [] };
    if (input.value === typed) choices.replaceChildren(...rows.map((row) => element("option", { value: before + row.word })));
  };
  return element("label", {}, title, input, choices);
}

export function form(action, ...fields) {
  const node = element("form", {}, ...fields, action && element("button", { class: "main" }, action));
  node.onsubmit = (event) => {
    event.preventDefault();
    location.hash = link({ ...Object.fromEntries(new FormData(node)), asked: "1" });
  };
  return node;
}

// The message of a failed query, with near spellings as links that mend it.
export function explain(error, fields = []) {
  if (!error.suggestions?.length) return problem(error.message);
  const wrong = new RegExp(error.term.replace(/[^\p{L}\p{N}]/gu, "."), "iu");
  const mended = (word) => Object.fromEntries(fields.map((name) => [name, state()[name]?.replace(wrong, () => word)]));
  const links = error.suggestions.flatMap((word, at) => [at ? " or " : "", element("a", { href: link(mended(word)) }, word)]);
  return problem(`The model does not know “${error.term}”. Did you mean `, links, "?");
}
