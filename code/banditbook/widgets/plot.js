// Draws the panels and marks of scene.py. Lengths are in sixteenths of the font size.

const MARGIN = { left: 38, right: 14, top: 34 };
const MAX_SQUARE_SIDE = 288;
// On a phone the panels stack, and the buttons must stay in view with them.
const STACKED_CHART_HEIGHT = 420;
const PANEL_MARGINS_HEIGHT = 60;
const MIN_TICK_SPACING = 14;

function shapes({ kind, trail }, points, floor) {
  const shown = points.filter(Boolean);
  if (kind === "dots" || kind === "rings") {
    const r = kind === "rings" ? 10 : trail ? 3.5 : 5.5;
    return shown.map(([cx, cy]) => svg("circle", { cx, cy, r }));
  }
  if (kind === "crosses") {
    return shown.map(([x, y]) => svg("path", { d: `M${x - 5},${y - 5}l10,10m0,-10l-10,10` }));
  }
  if (kind === "bars") {
    return shown.flatMap(([x, y, value, unit]) => [
      svg("rect", { x: x - 0.3 * unit, y, width: 0.6 * unit, height: floor - y, rx: 2 }),
      svg("text", { x, y: y - 5 }, String(+value.toFixed(2))),
    ]);
  }
  const steps = points.map((p, i) => (p ? `${points[i - 1] ? "L" : "M"}${p[0]},${p[1]}` : ""));
  return [svg("path", { d: steps.join("") + (kind === "area" && shown.length ? "Z" : "") })];
}

const drawn = (mark, points, floor) =>
  svg("g", { class: `mark ${mark.kind}`, style: tint(mark.colour) }, shapes(mark, points, floor));

class Plot {
  marks = [];

  // When panels stack, this one's plotting area is at most `share * heightPerShare` high.
  constructor([x, y, height, share], heightPerShare) {
    Object.assign(this, { x, y, height, share, heightPerShare });
    this.node = html("div", { class: "panel", style: `--share: ${share}` });
    let seen;
    new ResizeObserver(() => {
      // Drawing changes the height, which must not happen inside the observer.
      if (seen !== (seen = this.node.clientWidth)) requestAnimationFrame(() => this.draw());
    }).observe(this.node);
  }

  draw(marks = this.marks) {
    this.marks = marks;
    const em = parseFloat(getComputedStyle(this.node).fontSize);
    const width = (16 * this.node.clientWidth) / em;
    if (!width) return;
    const isStacked = this.node.parentNode.clientWidth < 26 * em;
    const availableWidth = width - MARGIN.left - MARGIN.right;
    const plotHeight = Math.min(
      this.height ? 16 * this.height : Math.min(availableWidth, MAX_SQUARE_SIDE),
      isStacked ? Math.max(this.share * this.heightPerShare, MIN_TICK_SPACING * this.y[1].length) : Infinity,
    );
    const inset = this.height ? 0 : (availableWidth - plotHeight) / 2; // centres a square
    const [left, right] = [MARGIN.left + inset, width - MARGIN.right - inset];
    const [top, floor] = [MARGIN.top, MARGIN.top + plotHeight];
    const xLabel = isStacked && this.x[0] === this.nextPlot?.x[0] ? "" : this.x[0];
    const height = floor + (xLabel ? 44 : 24);
    const scale = ([, ticks, pad], from, to) => (value) =>
      from + ((to - from) * (value - ticks[0] + pad)) / (ticks.at(-1) - ticks[0] + 2 * pad);
    const [X, Y] = [scale(this.x, left, right), scale(this.y, floor, top)];

    const rule = (x1, y1, x2, y2, kind = "grid") => svg("line", { x1, y1, x2, y2, class: kind });
    const word = (x, y, text, kind) => svg("text", { x, y, class: kind }, text);
    const axes = [
      ...this.y[1].flatMap((v) => [
        rule(left, Y(v), right, Y(v)),
        word(left - 7, Y(v) + 4, minus(v), "tick end"),
      ]),
      ...this.x[1].flatMap((v) => [
        rule(X(v), this.height ? floor : top, X(v), floor + 4),
        word(X(v), floor + 18, minus(v), "tick"),
      ]),
      rule(left, floor, right, floor, "axis"),
      word(inset, 18, this.y[0], "heading"),
      word((left + right) / 2, floor + 38, xLabel, "label"),
    ];
    const unit = X(1) - X(0);
    const layer = (mark) => {
      const point = (x, i) => x !== null && mark.y[i] !== null && [X(x), Y(mark.y[i]), mark.y[i], unit];
      return drawn(mark, mark.x.map(point), floor);
    };
    const box = { x: left, y: top, width: right - left, height: floor - top };
    const inside = svg(
      "svg",
      { ...box, viewBox: Object.values(box).join(" ") },
      marks.filter((mark) => mark.kind !== "bars").map(layer),
    );
    const bars = marks.filter((mark) => mark.kind === "bars").map(layer);
    this.node.replaceChildren(svg("svg", { viewBox: `0 0 ${width} ${height}` }, axes, inside, bars));
  }
}

function legend(marks) {
  const line = [[2, 12], [26, 12]];
  const samples = { line, dashed: line, area: [[3, 6], [25, 6], [25, 18], [3, 18]] };
  const entry = (mark) => {
    const sample = drawn(mark, samples[mark.kind] ?? [[14, 12]]);
    return html("span", {}, svg("svg", { viewBox: "0 0 28 24" }, sample), mark.label);
  };
  return marks.filter((mark) => mark.label).map(entry);
}

class Chart {
  constructor(rows, description) {
    const totalShare = rows.flat().reduce((sum, [, , , share]) => sum + share, 0);
    const heightPerShare = (STACKED_CHART_HEIGHT - PANEL_MARGINS_HEIGHT * rows.flat().length) / totalShare;
    const plots = rows.map((row) => row.map((panel) => new Plot(panel, heightPerShare)));
    this.plots = plots.flat();
    this.plots.forEach((plot, index) => (plot.nextPlot = this.plots[index + 1]));
    this.legend = html("div", { class: "legend" });
    this.node = html(
      "div",
      { class: "chart", role: "img", "aria-label": description },
      plots.map((row) => html("div", { class: "row" }, row.map((plot) => plot.node))),
      this.legend,
    );
  }

  setAxes(rows) {
    rows.flat().forEach(([x, y], i) => Object.assign(this.plots[i], { x, y }));
  }

  draw(marks) {
    this.plots.forEach((plot, i) => plot.draw(marks.filter(({ panel = 0 }) => panel === i)));
    if (!this.legend.firstChild) this.legend.append(...legend(marks));
  }
}
