// The daemon's latest status. Import it before listening for `status`, to find it already up to date.

import { on } from "./connection.js";
import { byId, element } from "./dom.js";

export const status = { devices: [], taught: new Map() };

on("status", ({ devices, model, taught = {} }) => {
  Object.assign(status, { devices, taught: new Map(Object.entries(taught)) });
  const labels = new Set([...status.taught.keys(), ...model.labels]);
  byId("labels").replaceChildren(...[...labels].map((value) => element("option", { value })));
});
