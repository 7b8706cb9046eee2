// Mermaid at its least guarded, so that only the file's own escaping keeps text as text.
import mermaid from "mermaid";

mermaid.initialize({ startOnLoad: false, securityLevel: "loose" });

window.show = async (file) => {
  document.getElementById("stage").innerHTML = "";
  document.getElementById("stage").innerHTML = (await mermaid.render("chart", file)).svg;
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(file);
  window.shapes = Object.fromEntries([...db.getVertices()].map(([name, node]) => [name, node.type]));
  window.edges = db.getEdges().map((edge) => [edge.start, edge.end, edge.type, edge.stroke]);
};
