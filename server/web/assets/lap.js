// @ts-check
// A cursor across the charts, which reads out their values and shows its place on the map.

const charts = /** @type {HTMLElement} */ (document.getElementById("charts"));
const map = /** @type {SVGSVGElement} */ (document.querySelector("#map svg"));
const mapPoints = [...map.querySelectorAll("polyline")].flatMap((part) => [...part.points].slice(1));
const plot = /** @type {SVGElement} */ (charts.querySelector("svg"));
const steps = (charts.querySelector("polyline")?.points.length ?? 1) - 1;
const marker = document.createElementNS("http://www.w3.org/2000/svg", "g");
marker.setAttribute("class", "car");
marker.innerHTML = '<circle r="7"/><text class="label" y="-18"/>';
let step = 0;

/** @param {HTMLElement} chart */
function readOut(chart) {
  const decimals = Number(chart.dataset.decimals);
  for (const output of chart.querySelectorAll("output")) {
    const line = /** @type {SVGPolylineElement} */ (chart.querySelector(`polyline.${output.className}`));
    const value = line.points[step].y / 10 ** decimals;
    output.value = decimals
      ? `${Math.abs(value).toFixed(decimals)} ${value > 0 ? "behind" : "ahead"}` : String(value);
  }
  for (const end of ["x1", "x2"])
    chart.querySelector(".cursor")?.setAttribute(end, `${100 * step / steps}%`);
}

/** @param {number} wanted */
function moveTo(wanted) {
  step = Math.max(0, Math.min(steps, Math.round(wanted)));
  charts.classList.add("pointed");
  for (const chart of charts.querySelectorAll("figure")) readOut(chart);
  const { x, y } = mapPoints.at(Math.round(mapPoints.length * step / steps) - 1) ?? mapPoints[0];
  marker.setAttribute("transform", `translate(${x} ${y}) scale(${1 / (map.getScreenCTM()?.a ?? 1)})`);
  marker.children[1].textContent = `${Math.round(Number(charts.dataset.lengthM) * step / steps)} m`;
  map.append(marker);
}

/** @param {PointerEvent} event */
function follow(event) {
  const box = plot.getBoundingClientRect();
  moveTo(steps * (event.clientX - box.left) / box.width);
}

charts.addEventListener("pointermove", follow);
charts.addEventListener("pointerdown", follow);
charts.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft" || key === "ArrowRight") moveTo(step + (key === "ArrowLeft" ? -3 : 3));
});
