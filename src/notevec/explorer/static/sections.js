// The views of a study's optional sections.
import { ask, fixed, form, note, select, state, table } from "./page.js";
import { byGroup, disc, distortion, plot, shade } from "./plot.js";

const distinct = (rows, column) => [...new Set(rows.map((row) => String(row[column])))];

// A menu of a column's values, and the one that is chosen.
function choice(title, rows, column) {
  const values = distinct(rows, column);
  return [select(title, column, values.map((value) => [value, value])), values.includes(state()[column]) ? state()[column] : values[0]];
}

export async function segments(panel) {
  const { points, clusters } = await ask("section/segments");
  const [[specialties, specialty], [colourings, colouring]] = [choice("Specialty", clusters, "specialty"), choice("Colour by", points, "colouring")];
  panel.append(form("", specialties, points.length > 0 && colourings));
  const shown = points.filter((point) => point.specialty === specialty && point.colouring === colouring);
  if (shown.length) await plot(panel, byGroup(shown, (point) => point.group));
  panel.append(note(shown.length ? `t-SNE of ${shown.length} visits of ${shown[0].corpus}. ${distortion(shown[0])}` : "This specialty has no map; `segments.maps` says how many have."));
  const columns = [
    ["Cluster", (row) => row.cluster],
    ["Visits", (row) => row.visits],
    ["Stability", (row) => fixed(row.stability, 2)],
    ["Telling terms", (row) => row.terms],
    ["Recommendations", (row) => row.recommendations],
  ];
  panel.append(table(clusters.filter((row) => row.specialty === specialty && row.method === clusters[0].method), columns));
}

export async function codes(panel) {
  const { points } = await ask("section/codes");
  if (!points.length) return panel.append(note("The study has no Poincaré model of two dimensions."));
  const [models, label] = choice("Model", points, "label");
  panel.append(form("", models));
  const nodes = new Map(points.filter((point) => point.label === label).map((point) => [point.word, point]));
  const edges = [...nodes.values()].filter((node) => node.parent).flatMap((node) => [node, nodes.get(node.parent), {}]);
  const tree = { x: edges.map((node) => node.x), y: edges.map((node) => node.y), mode: "lines", line: { width: 0.6, color: shade("line") }, hoverinfo: "skip", showlegend: false };
  const shown = [...nodes.values()].filter((node) => node.is_code);
  await plot(panel, [tree, ...byGroup(shown, (node) => `${node.word} ${node.title}`)], disc());
  const circular = shown[0].circular ? " This model was told the hierarchy." : "";
  panel.append(note(`The codes of ${shown[0].corpus} by chapter, joined by the tree's edges. Distances grow towards the rim.${circular}`));
}

export async function screening(panel) {
  const { points } = await ask("section/screening");
  if (!points.length) return panel.append(note("There are too few records for a map."));
  const [menu, dimensions] = choice("Dimensions", points, "dimensions");
  panel.append(form("", menu));
  const shown = points.filter((point) => String(point.dimensions) === dimensions);
  const look = dimensions === "3" ? { type: "scatter3d", size: 3 } : {};
  await plot(panel, byGroup(shown, (point) => point.title.slice(0, 100), look), dimensions === "3" ? { scene: {}, dragmode: "turntable" } : {});
  panel.append(note(`${shown.length} records; point at one for its title. ${distortion(shown[0])}`));
}
