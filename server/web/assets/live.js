// @ts-check
// Keeps the timing table fresh from the server's own rendering, and moves the cars on the map.

const POLL_MS = 500, EMPTY_POLL_MS = 3000;
// Cars are drawn this far in the past, so that there is a report on either side of them.
const DELAY_MS = 900;
const JUMP_M = 150;

/** @typedef {{ms: number, x: number, y: number, vx: number, vy: number}} Fix */
/** @typedef {{marker: SVGElement, fixes: Fix[]}} Car */

const timing = /** @type {HTMLElement} */ (document.getElementById("timing"));
const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
// A course that could not be stored has no map, and its timing goes on without one.
const map = /** @type {SVGSVGElement} */ (document.querySelector("#map svg") ?? shape("svg"));
/** @type {Map<string, Car>} */
const cars = new Map();
// The page's clock less the server's, from the report that came quickest.
let clockOffsetMs = Infinity, lastClockMs = 0;

/** Makes `shown` like `fresh`, touching only what differs, so that links stay under the pointer.
 * @param {Node} shown @param {Node} fresh */
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element) || shown.tagName !== fresh.tagName) {
    shown.parentNode?.replaceChild(fresh.cloneNode(true), shown);
    return;
  }
  for (const name of shown.getAttributeNames())
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
  while (shown.childNodes.length > fresh.childNodes.length) shown.lastChild?.remove();
  fresh.childNodes.forEach((child, index) => {
    if (index < shown.childNodes.length) patch(shown.childNodes[index], child);
    else shown.append(child.cloneNode(true));
  });
}

/** @param {string} name @param {Record<string, string>} attributes */
function shape(name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/** @returns {Car} */
function newCar() {
  const marker = shape("g");
  marker.append(shape("circle", { r: "10.5" }), shape("text"),
    shape("text", { class: "label", y: "-21" }));
  return { marker, fixes: [] };
}

function readCars() {
  const ms = Number(timing.dataset.clockMs);
  const restarted = ms < lastClockMs;
  clockOffsetMs = Math.min(restarted ? Infinity : clockOffsetMs + 1, performance.now() - ms);
  lastClockMs = ms;
  const gone = new Set(cars.keys());
  const rows = /** @type {HTMLElement[]} */ ([...timing.querySelectorAll("[data-car]")]);
  // From last to first, so that the leader is drawn on top.
  for (const row of rows.reverse()) {
    const [seat, colour, x, z, speed, heading] = (row.dataset.car ?? "").split(" ");
    if (!x) continue;
    const car = cars.get(seat) ?? newCar(), angle = Number(heading) * Math.PI / 180;
    cars.set(seat, car);
    gone.delete(seat);
    car.fixes = car.fixes.filter((fix) => fix.ms < ms).slice(-4);
    car.fixes.push({ ms, x: Number(x), y: -Number(z),
      vx: Number(speed) * Math.sin(angle), vy: -Number(speed) * Math.cos(angle) });
    const position = row.querySelector(".pos")?.textContent ?? "";
    car.marker.setAttribute("class", `car ${colour}`);
    car.marker.children[1].textContent = position;
    car.marker.children[2].textContent =
      position === "1" || row.matches(":hover") ? row.querySelector(".name")?.textContent ?? "" : "";
    map.append(car.marker);
  }
  for (const seat of gone) {
    cars.get(seat)?.marker.remove();
    cars.delete(seat);
  }
}

/** A Hermite curve between two reports follows a corner that a straight line would cut.
 * @param {Fix[]} fixes @param {number} ms @returns {{x: number, y: number}} */
function placeAt(fixes, ms) {
  const next = fixes.findIndex((fix) => fix.ms > ms);
  if (next <= 0) return fixes[next < 0 ? fixes.length - 1 : 0];
  const from = fixes[next - 1], to = fixes[next];
  if (Math.hypot(to.x - from.x, to.y - from.y) > JUMP_M || to.ms - from.ms > EMPTY_POLL_MS) return to;
  const seconds = (to.ms - from.ms) / 1000, t = (ms - from.ms) / (to.ms - from.ms);
  const blend = t * t * (3 - 2 * t), leave = t * (1 - t) ** 2 * seconds, arrive = t * t * (t - 1) * seconds;
  return {
    x: from.x + (to.x - from.x) * blend + from.vx * leave + to.vx * arrive,
    y: from.y + (to.y - from.y) * blend + from.vy * leave + to.vy * arrive,
  };
}

function draw() {
  const metresPerPixel = 1 / (map.getScreenCTM()?.a ?? 1);
  for (const { marker, fixes } of cars.values()) {
    const { x, y } = placeAt(fixes, performance.now() - clockOffsetMs - DELAY_MS);
    marker.setAttribute("transform", `translate(${x} ${y}) scale(${metresPerPixel})`);
  }
  requestAnimationFrame(draw);
}

async function refresh() {
  const { asked, room } = timing.dataset;
  const reply = await fetch(`timing?${asked ? "room" : "name"}=${encodeURIComponent(asked || room)}`,
    { signal: AbortSignal.timeout(5000) });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page.getElementById("timing");
  if (!fresh) throw new Error(`HTTP ${reply.status}`);
  if (fresh.dataset.course !== timing.dataset.course || fresh.dataset.room !== room) location.reload();
  document.dispatchEvent(new CustomEvent("fetched", { detail: fresh }));
  patch(timing, fresh);
  readCars();
}

async function poll() {
  if (!document.hidden) offline.hidden = await refresh().then(() => true, () => false);
  setTimeout(poll, cars.size && offline.hidden ? POLL_MS : EMPTY_POLL_MS);
}

readCars();
draw();
setTimeout(poll, POLL_MS);
