// maxGraph, which descends from draw.io's engine. It lacks draw.io's packed stencils, so they are added here.
import { Graph, ModelXmlSerializer, StencilShape, StencilShapeRegistry } from "@maxgraph/core";

const graph = (window.graph = new Graph(document.getElementById("stage")));
const parsed = (xml) => new DOMParser().parseFromString(xml, "text/xml");

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return decodeURIComponent(await new Response(stream).text());
}

window.show = async (file, page = 0) => {
  for (const [name, text] of file.matchAll(/stencil\((.*?)\)/g)) {
    StencilShapeRegistry.add(name, new StencilShape(parsed(await unpacked(text)).documentElement));
  }
  const model = parsed(file).querySelectorAll("mxGraphModel")[page];
  graph.getDataModel().clear();
  new ModelXmlSerializer(graph.getDataModel()).import(new XMLSerializer().serializeToString(model));
};

// Each cell as it is drawn.
window.cells = () => {
  const cells = Object.values(graph.getDataModel().cells).filter((cell) => cell.isVertex() || cell.isEdge());
  const drawn = (cell) => {
    const { x, y, width, height, absolutePoints, text } = graph.view.getState(cell);
    return {
      box: [x, y, width, height],
      points: absolutePoints.map((point) => [point.x, point.y]),
      ends: [cell.source?.id, cell.target?.id],
      lines: text ? [...text.node.querySelectorAll("text")].map((line) => line.textContent) : [],
    };
  };
  return Object.fromEntries(cells.map((cell) => [cell.id, drawn(cell)]));
};
