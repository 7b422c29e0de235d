// The map of a model's words. Only the commonest words in view have labels, which keeps it smooth.
import { ask, explain, form, link, modelOptions, note, select, state, termField } from "./page.js";
import { byGroup, disc, distortion, plain, plot, shade } from "./plot.js";

const MOST_LABELS = 70;
let kept = {};

async function load(query) {
  if (kept.key !== JSON.stringify(query)) {
    const data = await ask("map", query);
    const points = data.word.map((word, at) => ({ word, x: data.x[at], y: data.y[at], group: data.group[at] }));
    kept = { key: JSON.stringify(query), data, points };
  }
  return kept;
}

// Of the points in order, those in view whose label has room.
function labelled(points, node) {
  const { xaxis, yaxis } = node._fullLayout;
  const taken = [];
  for (const point of points) {
    const [x, y] = [xaxis.l2p(point.x), yaxis.l2p(point.y)];
    if (x < 0 || y < 14 || x > xaxis._length || y > yaxis._length) continue;
    const half = 3.8 * point.word.length + 3;
    if (taken.every((other) => Math.abs(other.top - y) > 15 || Math.abs(other.left - x) > other.half + half)) taken.push({ point, left: x, top: y, half });
    if (taken.length === MOST_LABELS) break;
  }
  return taken.map(({ point }) => point);
}

function around(points, axis, all) {
  const [values, whole] = [points, all].map((own) => own.map((point) => point[axis]).sort((a, b) => a - b));
  const margin = 0.25 * (values.at(-1) - values[0]) + 0.04 * (whole.at(-1) - whole[0]);
  return { visible: false, range: [values[0] - margin, values.at(-1) + margin] };
}

export async function map(panel, study) {
  const options = modelOptions(study);
  const { model = options[0][0], projection = "umap", find } = state();
  const projections = select("Projection", "projection", [["umap", "UMAP"], ["pca", "PCA"]], { class: "narrow" });
  const status = note("Making the map. The first time, UMAP takes up to a minute.");
  panel.append(form("Find", select("Model", "model", options), projections, termField("Word", "find")), status);
  const { data, points } = await load({ model, projection }).finally(() => status.remove());

  let marked = [];
  if (find) {
    try {
      const words = [find.trim(), find.trim().toLowerCase().replaceAll(" ", "_"), ...(await ask("nearest", { model, positive: [find] })).rows.map((row) => row.word)];
      marked = [...new Set(words)].map((word) => points[data.word.indexOf(word)]).filter(Boolean);
    } catch (error) {
      panel.append(explain(error, ["find"]));
    }
  }
  const place = (own) => ({ x: own.map((point) => point.x), y: own.map((point) => point.y) });
  const rings = { ...place(marked), name: "found, and its neighbours", showlegend: marked.length > 0, mode: "markers", hoverinfo: "skip" };
  rings.marker = { size: 13, symbol: "circle-open", color: shade("text"), line: { width: 1.5 } };
  const hasWebGl = Boolean(document.createElement("canvas").getContext("webgl"));
  const shown = hasWebGl ? points : points.slice(0, 3000);
  const traces = byGroup(shown, (point) => point.word, { size: shown.length > 5000 ? 3 : 6, type: hasWebGl ? "scattergl" : "scatter" });
  const view = data.disc ? disc() : marked.length ? { xaxis: around(marked, "x", points), yaxis: around(marked, "y", points) } : {};
  const node = await plot(panel, [...traces, { ...rings, type: traces[0].type }], view);

  // Labels are annotations, which are renewed once the view has come to rest.
  const annotate = (point) => ({ x: point.x, y: point.y, text: marked.includes(point) ? `<b>${plain(point.word)}</b>` : plain(point.word), showarrow: false, yshift: 10, font: { size: 12, shadow: Array(3).fill(`0 0 3px ${shade("page")}`).join() } });
  const relabel = () => node.isConnected && window.Plotly.relayout(node, { annotations: labelled([...marked, ...points], node).map(annotate) });
  let pause;
  node.on("plotly_relayout", (change) => {
    if (change.annotations) return;
    clearTimeout(pause);
    pause = setTimeout(relabel, 200);
  });
  node.on("plotly_click", (event) => (location.hash = link({ find: event.points[0].customdata })));
  await relabel();
  const limit = hasWebGl ? "" : " This browser has no WebGL, so only the commonest are drawn.";
  const how = data.disc ? "This is the Poincaré disc itself, so nothing is distorted." : distortion(data.distortion);
  panel.append(note(`${points.length.toLocaleString("en")} words, coloured by k-means group.${limit} ${how} Rings mark the nearest words in the full space. Scroll to zoom, and click a word.`));
}
