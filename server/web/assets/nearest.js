// @ts-check
// Measures the way from this browser to each server of the fleet. The game's page uses it too.

const TRIES = 3;
const PATIENCE_MS = 2000;
// The members on one machine are equally near, and a few drivers should not be spread over them.
const AS_NEAR_MS = 5;

/**
 * @typedef {object} Server A row of /api/fleet.
 * @property {string} server
 * @property {boolean} this_one
 * @property {string} state
 * @property {string | null} address
 * @property {string | null} site
 * @property {number} clients
 * @property {number} [pingMs] Set only if the game on this site can reach it.
 */

/** The first request also opens the connection, so it is the best that counts.
 * @param {Server} server */
async function ping(server) {
  const site = server.this_one ? "./" : server.site;
  if (!site || server.state === "silent" || server.state === "stopped") return;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      const url = new URL(`${site}api/ping`, location.href).href, beganMs = performance.now();
      const response = await fetch(url, { cache: "no-store", signal: patience.signal });
      const tookMs = performance.now() - beganMs;
      const { admits, state } = await response.json();
      if (!admits) return;
      server.state = state;
      server.pingMs = tries ? Math.min(tookMs, Number(server.pingMs)) : tookMs;
    }
  } catch {
    // Out of reach, or too far to be of use.
  } finally {
    clearTimeout(timer);
  }
}

/** Sets each one's pingMs, and its state as it gives it now.
 * @param {Server[]} servers @returns {Promise<Server | undefined>} The one to offer. */
export async function measure(servers) {
  await Promise.all(servers.map(ping));
  /** @type {(server: Server) => number} */
  const pingOf = ({ state, pingMs }) =>
    state === "open" && pingMs !== undefined ? pingMs : Infinity;
  const leastMs = Math.min(...servers.map(pingOf));
  return servers.filter((server) => pingOf(server) < leastMs + AS_NEAR_MS)
    .sort((a, b) => b.clients - a.clients || pingOf(a) - pingOf(b))[0];
}
