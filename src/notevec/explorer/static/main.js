import { concepts } from "./concepts.js";
import { leaderboard, modelPage } from "./leaderboard.js";
import { map } from "./map.js";
import { ask, element, link, problem, state } from "./page.js";
import { codes, screening, segments } from "./sections.js";
import { analogy, nearest, similarity } from "./tools.js";

const OF_MODELS = {
  nearest: ["Nearest words", nearest],
  similarity: ["Similarity", similarity],
  analogy: ["Analogy", analogy],
  map: ["Map", map],
  leaderboard: ["Leaderboard", leaderboard],
  model: ["", modelPage],
  concepts: ["Concepts", concepts],
};
const OF_SECTIONS = { segments: ["Segments", segments], codes: ["Poincaré disc", codes], screening: ["Screening", screening] };
const main = document.querySelector("main");

async function show(study, views) {
  const { view, model, second } = state();
  const name = Object.hasOwn(views, view ?? "") ? view : Object.keys(views)[0];
  const tabs = Object.entries(views).filter(([, [title]]) => title);
  document.querySelector("nav").replaceChildren(
    ...tabs.map(([own, [title]]) => element("a", { href: link({ view: own, model, second }, {}), "aria-current": own === name && "page" }, title)),
  );
  // Each view fills a panel of its own, so a late answer cannot land in the next view.
  const panel = element("div");
  const focused = document.activeElement.name;
  main.querySelectorAll(".js-plotly-plot").forEach((plot) => window.Plotly.purge(plot));
  main.replaceChildren(panel);
  try {
    const shown = views[name][1](panel, study);
    if (focused) panel.querySelector("form")?.elements[focused]?.focus();
    await shown;
  } catch (error) {
    panel.append(problem(error.message));
  }
}

try {
  const study = await ask("study");
  const views = { ...(study.models.length ? OF_MODELS : {}), ...Object.fromEntries(study.sections.map((name) => [name, OF_SECTIONS[name]])) };
  document.title = `${study.name} – notevec`;
  document.querySelector("#study").textContent = study.name;
  addEventListener("hashchange", () => show(study, views));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => main.querySelector(".plot") && show(study, views));
  show(study, views);
} catch (error) {
  main.append(problem(error.message));
}
