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
export const clipped = (box, to) => box.map((edge, side) => Math.min(Math.max(edge, to[side % 2]), to[2 + (side % 2)]));
export const centre = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
export const size = (box) => Math.max(box[2] - box[0], box[3] - box[1]);
export const asRect = (box) => [box[0], box[1], box[2] - box[0], box[3] - box[1]];
export const shifted = (box, [x, y]) => [box[0] + x, box[1] + y, box[2] + x, box[3] + y];
export const boxAt = ([x, y]) => [x, y, x, y];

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
  return [...kept, points.at(-1)];
}

/** Whether the line through `points` comes within `reach` of a point. */
export function passesNear(points, [x, y], reach) {
  return points.some(([bx, by], index) => {
    const [ax, ay] = points[Math.max(index - 1, 0)];
    const [dx, dy] = [bx - ax, by - ay];
    const along = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    return Math.hypot(ax + along * dx - x, ay + along * dy - y) <= reach;
  });
}

/** Whether a loop winds around a point. Unlike counting crossings, this allows a loop that overlaps itself. */
export function encloses(loop, [x, y]) {
  let turns = 0;
  let [ax, ay] = loop.at(-1);
  for (const [bx, by] of loop) {
    const side = (bx - ax) * (y - ay) - (x - ax) * (by - ay);
    if (ay <= y && by > y && side > 0) turns++;
    if (ay > y && by <= y && side < 0) turns--;
    [ax, ay] = [bx, by];
  }
  return turns !== 0;
}

/** As SVG path data. It ends in a tiny step, or a dot would not be painted. */
export const pathData = (points) => `M${points.map(([x, y]) => `${x} ${y}`).join("L")}l.001 0`;
