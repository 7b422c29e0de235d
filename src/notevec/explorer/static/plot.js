// Scatter plots, with Plotly loaded only when one is first drawn.
import { element, fixed } from "./page.js";

const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8a6fd1", "#999999"];
const SHAPES = ["circle", "square", "diamond", "cross", "x"];
let loading;

// Plotly reads some HTML in its labels.
export const plain = (text) => String(text).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
export const shade = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export function distortion(measures) {
  const { trustworthiness, distance_correlation } = measures;
  return `Distortion: trustworthiness ${fixed(trustworthiness, 2)} (1 means no false neighbours), distance correlation ${fixed(distance_correlation, 2)}.`;
}

// A trace for each group, from points with x, y, a group and perhaps z.
export function byGroup(points, label, { size = 7, type = "scatter" } = {}) {
  const groups = [...Map.groupBy(points, (point) => point.group)].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return groups.map(([name, own], at) => ({
    type,
    mode: "markers",
    name: plain(name),
    ...Object.fromEntries([...(type === "scatter3d" ? "xyz" : "xy")].map((axis) => [axis, own.map((point) => point[axis])])),
    text: own.map((point) => plain(label(point))),
    customdata: own.map(label),
    hoverinfo: "text",
    marker: { size, opacity: 0.75, color: COLOURS[at % COLOURS.length], symbol: SHAPES[Math.floor(at / COLOURS.length) % SHAPES.length] },
  }));
}

export const disc = () => ({
  shapes: [{ type: "circle", x0: -1, y0: -1, x1: 1, y1: 1, line: { width: 1, color: shade("faint") } }],
  yaxis: { visible: false, scaleanchor: "x" },
});

export async function plot(panel, traces, layout = {}) {
  const node = element("div", { class: "plot" });
  panel.append(node);
  await (loading ??= new Promise((onload, onerror) => document.head.append(element("script", { src: "plotly.js", onload, onerror }))));
  const hidden = { visible: false };
  const usual = {
    xaxis: hidden,
    yaxis: { ...hidden },
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: shade("page"),
    plot_bgcolor: shade("page"),
    font: { color: shade("text"), family: "system-ui, sans-serif" },
    legend: { itemsizing: "constant", maxheight: innerWidth < 700 ? 0.2 : 1, ...(innerWidth < 700 ? { orientation: "h", y: 0 } : { y: 0.5 }) },
    dragmode: "pan",
    hovermode: "closest",
  };
  // Only buttons that act on the page: Plotly has others that would send the chart away.
  const modeBarButtons = [["zoomIn2d", "zoomOut2d", "autoScale2d", "toImage"].slice(layout.scene ? 3 : 0)];
  await window.Plotly.newPlot(node, traces, { ...usual, ...layout }, { responsive: true, scrollZoom: true, displaylogo: false, modeBarButtons });
  return node;
}
