// Points are [x, y, ...] and boxes [left, top, right, bottom].

export const NO_BOX = [Infinity, Infinity, -Infinity, -Infinity];

export const union = (a, b) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[2], b[2]),
  Math.max(a[3], b[3]),
];

export const boxAround = (points) => points.reduce((box, [x, y]) => union(box, [x, y, x, y]), NO_BOX);
export const grown = (box, by) => [box[0] - by, box[1] - by, box[2] + by, box[3] + by];
export const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
export const contains = (a, b) => a[0] <= b[0] && a[1] <= b[1] && a[2] >= b[2] && a[3] >= b[3];
export const centre = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
export const size = (box) => Math.max(box[2] - box[0], box[3] - box[1]);
export const asRect = (box) => [box[0], box[1], box[2] - box[0], box[3] - box[1]];

/** Points at most `spacing` apart, from `a` to `b`. */
export function between(a, b, spacing) {
  const steps = Math.ceil(Math.hypot(b[0] - a[0], b[1] - a[1]) / spacing) || 1;
  const at = (share) => [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];
  return Array.from({ length: steps + 1 }, (_, step) => at(step / steps));
}

/** Without the points that lie within `step` of the last one kept. */
export function thinned(points, step) {
  const kept = [points[0]];
  for (const point of points) {
    const [x, y] = kept.at(-1);
    if (Math.abs(point[0] - x) + Math.abs(point[1] - y) >= step) kept.push(point);
  }
  return kept;
}

/** As SVG path data. It ends in a tiny step, or a dot would not be painted. */
export const pathData = (points) => `M${points.map(([x, y]) => `${x} ${y}`).join("L")}l.001 0`;
