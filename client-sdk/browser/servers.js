// The choice of server, in a fleet. The page stays where it is and only its socket goes elsewhere,
// because a browser keeps the driver's key for one site.
import { element } from './elements.js';
import { Refusal } from './request.js';

/** @typedef {typeof import('../../server/web/assets/nearest.js')} Nearest */
/** @typedef {import('../../server/web/assets/nearest.js').Server} Server */

const OWN_SOCKET = 'play/socket';
const picker = element('server', HTMLSelectElement);

/** @returns {Promise<Nearest>} */
function loadNearest() {
  return import(new URL('assets/nearest.js', location.href).href);
}

/** @returns {Promise<Server[]>} None for a single server. */
async function listServers() {
  const response = await fetch('api/fleet').catch(() => null);
  return response && response.ok ? response.json() : [];
}

/** @returns {Promise<boolean>} */
export async function isInFleet() {
  return (await listServers()).length > 1;
}

/**
 * @param {Server} server
 * @returns {string}
 */
function describe({ server, state, clients, pingMs }) {
  if (state !== 'open') return `${server} (${state})`;
  if (pingMs === undefined) return `${server} (out of reach)`;
  return `${server} (${Math.ceil(pingMs)} ms, ${clients} online)`;
}

/**
 * Fills the form's list. It chooses the nearest server with room, unless a link has named one that
 * is open or the player has chosen meanwhile.
 * @param {string} wanted A name, or empty for any.
 * @param {boolean} staysHere The link's room is this server's.
 */
export async function offerServers(wanted, staysHere) {
  const servers = await listServers();
  if (servers.length < 2) return;
  const named = servers.find(one => wanted ? one.server === wanted : staysHere && one.this_one);
  const first = named || servers.find(one => one.this_one);
  picker.replaceChildren(...servers.map(
    one => new Option(one.server, one.server, false, one === first)));
  element('servers', HTMLElement).hidden = false;
  let isChosen = false;
  picker.onchange = () => { isChosen = true; };
  const nearest = await (await loadNearest()).measure(servers);
  servers.forEach((one, index) => {
    picker.options[index].text = describe(one);
    picker.options[index].disabled = one.pingMs === undefined;
  });
  const isNamedFit = named && named.state === 'open' && named.pingMs !== undefined;
  if (nearest && !isChosen && !isNamedFit) picker.value = nearest.server;
}

/** @returns {string} The name in the form's list, or empty if it has none. */
export function pickedServer() {
  return picker.value;
}

/**
 * @param {string} name Empty for this server.
 * @returns {Promise<string>} The URL of its socket.
 */
export async function socketOf(name) {
  if (!name) return OWN_SOCKET;
  const servers = await listServers(), server = servers.find(one => one.server === name);
  if (!servers.length || (server && server.this_one)) return OWN_SOCKET;
  if (!server) throw new Refusal(`There is no server called ${name} here.`);
  if (!server.site) throw new Refusal(`${name} cannot be reached from a browser just now.`);
  return server.site + OWN_SOCKET;
}
