// Draws one step of a playback. Shapes scale with the zoom. Text is laid out in pixels, so that it can always be read.
// A box is [left, top, right, bottom].
const SMALLEST_TEXT = 10.5, TAG_TEXT = 11.5, AXES = [26, 16];
const ruler = document.createElement("canvas").getContext("2d");
const middle = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
const around = ([x, y], width, height) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const overlap = (a, b) =>
  Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

const rectangle = ([x, y, right, bottom], more) => svgElement("rect", { x, y, width: right - x, height: bottom - y, ...more });
const writing = ([x, y], text, size, fill) => svgElement("text", { x, y, "font-size": size, fill }, text);

function textWidth(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

function boxAround(points) {
  const xs = points.map(([x]) => x), ys = points.map(([, y]) => y);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

const polygonsOf = (layer) => layer.shapes.filter((shape) => shape.corners);
const pointsOf = (layer) => [...polygonsOf(layer).flatMap((shape) => shape.corners), ...(layer.box ? [middle(layer.box)] : [])];
const boxOf = (layers) => boxAround(layers.flatMap(pointsOf));

// The part of the window that the field may fill, and the scale at which all of it fits.
function roomIn(svg, { size, ticks }) {
  const [left, below] = ticks.length ? AXES : [0, 0];
  const room = [left, 0, svg.clientWidth, svg.clientHeight - below];
  return { room, whole: Math.min((room[2] - left) / size[0], room[3] / size[1]) };
}

// A camera puts a point at `shift + scale * point`. It stays still while it shows all of `focus` well enough.
function cameraOn(svg, playback, focus, last) {
  const { room, whole } = roomIn(svg, playback), margin = 36;
  const span = [0, 1].map((axis) => room[axis + 2] - room[axis]);
  const closest = Math.max(1.6 * whole, 15 / playback.text_height);
  const fits = (axis) => (span[axis] - 2 * margin) / (focus[axis + 2] - focus[axis]);
  const scale = focus ? clamp(Math.min(fits(0), fits(1)), whole, closest) : whole;
  const shows = (axis) =>
    last.shift[axis] + last.scale * focus[axis] >= room[axis] + margin &&
    last.shift[axis] + last.scale * focus[axis + 2] <= room[axis + 2] - margin;
  if (focus && last && last.scale > 0.85 * scale && shows(0) && shows(1)) return last;
  const shift = [0, 1].map((axis) => {
    const spare = span[axis] - scale * playback.size[axis];
    return room[axis] + (spare > -1 ? spare / 2 : clamp(span[axis] / 2 - scale * middle(focus)[axis], spare, 0));
  });
  return { scale, shift, room };
}

function drawField(svg, playback, step, camera) {
  const polygon = ({ corners, fill, outline }) =>
    svgElement("polygon", { points: corners.join(" "), fill: fill ?? "none", stroke: outline ?? "none" });
  const group = (layer) => svgElement("g", { class: layer.kind }, ...polygonsOf(layer).map(polygon));
  const layers = step.layers.map((index) => playback.layers[index]), actors = step.actors.map((index) => playback.layers[index]);
  const [world, labels] = svg.children;
  world.style.transform = `translate(${camera.shift[0]}px, ${camera.shift[1]}px) scale(${camera.scale})`;
  world.replaceChildren(...layers.map((layer) => (layer.drawn ??= group(layer))));
  // A platoon that mingles with one that acts is dimmed, so that the two can be told apart.
  const platoons = layers.filter((layer) => layer.kind === "platoon");
  const busy = actors.filter((layer) => platoons.includes(layer) || layer.kind === "cross").map((layer) => boxOf([layer]));
  for (const layer of platoons) {
    layer.drawn.classList.toggle("dim", !actors.includes(layer) && busy.some((box) => overlap(box, boxOf([layer]))));
  }
  labels.replaceChildren(...labelsOf(layers, actors, camera), ...axesOf(playback, camera));
}

// What matters most is written first. Whatever then finds no room is left out, until the zoom makes some.
function labelsOf(layers, actors, { scale, shift, room }) {
  const inPixels = (numbers) => numbers.map((number, index) => shift[index % 2] + scale * number);
  const isInView = (box) => overlap(box, room) > 0.98 * overlap(box, box);
  const taken = [], written = [];
  const isFree = (box) => isInView(box) && !taken.some((other) => overlap(box, other));
  const covered = layers.flatMap((layer) => {
    const bases = layer.box ? polygonsOf(layer).filter((shape) => shape.fill) : [];
    if (!["attack", "move"].includes(layer.kind)) return bases.map((shape) => inPixels(boxAround(shape.corners)));
    const [tail, , , tip] = layer.shapes[0].corners.map(inPixels), count = Math.ceil(Math.hypot(tip[0] - tail[0], tip[1] - tail[1]) / 10);
    return Array.from({ length: count + 1 }, (_, at) => around(tail.map((start, axis) => start + ((tip[axis] - start) * at) / count), 10, 10));
  });

  function writeInPlace(layer) {
    for (const { centre, text, height, colour } of layer.shapes.filter((shape) => "text" in shape)) {
      const natural = 0.8 * height * scale, size = Math.max(natural, SMALLEST_TEXT);
      const box = around(inPixels(centre), textWidth(text, size), 0.75 * size);
      if ((natural < 0.6 * size && layer.kind !== "picture") || !isFree(box)) continue;
      taken.push(box);
      written.push(writing(middle(box), text, size, colour));
    }
  }

  function writeBeside(layer) {
    const body = inPixels(layer.box), centre = middle(body), isActor = actors.includes(layer);
    if (!layer.text || !isInView(around(centre, 1, 1))) return;
    const width = textWidth(layer.text, TAG_TEXT) * (isActor ? 1.12 : 1) + 8, height = TAG_TEXT + 4;
    const reach = [(body[2] - body[0] + width) / 2 + 2, (body[3] - body[1] + height) / 2 + 2];
    const ways = [[0, 0], [0, -1], [0, 1], [1, 0], [-1, 0], [0.7, -1], [-0.7, -1], [0.7, 1], [-0.7, 1]];
    const places = (isActor ? [0, 1, 2, 3, 4] : [0, 1, 2]).flatMap((ring) =>
      ways.map((way) => {
        const at = way.map((part, axis) => centre[axis] + part * (reach[axis] + ring * height));
        const box = around([clamp(at[0], room[0] + width / 2, room[2] - width / 2), at[1]], width, height);
        const hidden = covered.reduce((sum, other) => sum + overlap(box, other), 0) / (width * height);
        return { box, hidden, cost: ring + 12 * hidden };
      }),
    );
    const [best] = places.filter(({ box, hidden }) => isFree(box) && (isActor || hidden < 0.2)).sort((a, b) => a.cost - b.cost);
    if (!best) return;
    taken.push(best.box);
    const [x, y] = middle(best.box);
    if (layer.kind === "caption") return written.push(writing([x, y], layer.text, TAG_TEXT, layer.colour));
    if (layer.kind !== "badge" || best.cost >= 1) written.unshift(svgElement("line", { x1: centre[0], y1: centre[1], x2: x, y2: y, stroke: layer.colour }));
    const frame = rectangle(best.box, { rx: 3, stroke: layer.colour, fill: isActor ? layer.colour : "#ffffffdd" });
    const text = writing([x, y], layer.text, TAG_TEXT, isActor ? "#fff" : "#222");
    written.push(svgElement("g", { class: isActor ? `${layer.kind} acting` : layer.kind }, frame, text));
  }

  const ofKind = (...kinds) => kinds.flatMap((kind) => layers.filter((layer) => layer.kind === kind));
  const acting = (pieces) => pieces.sort((a, b) => actors.includes(b) - actors.includes(a));
  acting(ofKind("piece", "platoon", "picture")).forEach(writeInPlace);
  [...ofKind("badge"), ...acting(ofKind("piece", "platoon", "cross")), ...ofKind("caption")].forEach(writeBeside);
  ofKind("ground").forEach(writeInPlace);
  return written;
}

// The numbers run along the table's edges, or along the window's where the table goes beyond it.
function axesOf({ ticks, size }, { scale, shift, room }) {
  if (!ticks.length) return [];
  const left = Math.max(room[0], shift[0]), bottom = Math.min(room[3], shift[1] + scale * size[1]);
  const numbers = ticks.flatMap((marks, axis) => {
    const stride = marks.length > 1 ? Math.ceil(24 / Math.abs(scale * (marks[1][0] - marks[0][0]))) : 1;
    return marks.flatMap(([place, number], index) => {
      const at = shift[axis] + scale * place;
      if (index % stride || at < room[axis] - 1 || at > room[axis + 2] + 1) return [];
      return writing(axis ? [left - 13, Math.max(at, 6)] : [Math.min(at, room[2] - 10), bottom + 9], number, SMALLEST_TEXT, "#595959");
    });
  });
  const margins = [[0, 0, room[0], room[3]], [0, room[3], room[2], room[3] + AXES[1] + 1]];
  return [svgElement("g", { class: "axes" }, ...margins.map((box) => rectangle(box, { fill: "#fff" })), ...numbers)];
}
