// The whole Excalidraw editor, opening a file as its Open command does.
import { Excalidraw, loadFromBlob } from "@excalidraw/excalidraw";
import "@excalidraw/excalidraw/index.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const editor = new Promise((ready) => {
  const stage = document.getElementById("stage");
  createRoot(stage).render(createElement(Excalidraw, { excalidrawAPI: ready }));
});
const frame = () => new Promise(requestAnimationFrame);

window.show = async (file) => {
  const api = (window.api = await editor);
  while (api.getAppState().isLoading) await frame();
  const { elements } = await loadFromBlob(new Blob([file], { type: "application/json" }), null, null);
  api.updateScene({ elements, appState: { selectedElementIds: {}, selectedGroupIds: {} } });
  await frame();
  api.scrollToContent(elements, { fitToContent: true, viewportZoomFactor: 0.9 });
  await document.fonts.ready;
  await frame();
};

window.elements = () => Object.fromEntries(api.getSceneElements().map((each) => [each.id, each]));

window.onScreen = ([x, y]) => {
  const { scrollX, scrollY, zoom } = api.getAppState();
  return [(x + scrollX) * zoom.value, (y + scrollY) * zoom.value];
};
