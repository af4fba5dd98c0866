// @ts-check
// Keeps the timing tower fresh from the server's own rendering, and slides cars to new places.

const POLL_MS = 500, SLIDE_MS = 400, PATIENCE_MS = 5000;
const tower = /** @type {HTMLElement} */ (document.getElementById("tower"));
let answeredMs = performance.now();

function rows() {
  return [...tower.querySelectorAll("li")];
}

async function refresh() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const reply = await fetch(location.href, { signal: giveUp.signal });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page.getElementById("tower");
  if (!fresh) return;
  answeredMs = performance.now();
  const tops = new Map(rows().map((row) => [row.dataset.seat, row.offsetTop]));
  tower.innerHTML = fresh.innerHTML;
  for (const row of rows()) {
    const moved = (tops.get(row.dataset.seat) || row.offsetTop) - row.offsetTop;
    if (moved) row.animate({ transform: [`translateY(${moved}px)`, "none"] }, SLIDE_MS);
  }
}

// On a stream, nothing is better than an error or stale times.
async function poll() {
  await refresh().catch(() => {});
  tower.hidden = performance.now() - answeredMs > PATIENCE_MS;
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
