// What a link to this page asks for.

const MAX_NAME_BYTES = 32;
const MAX_AT_MS = 2 ** 31 - 1;

/**
 * @typedef {object} Request
 * @property {string} name Empty if the link gives none, as is `room`.
 * @property {string} room
 * @property {string} server Of the fleet. Empty for this one, or the nearest.
 * @property {boolean} spectate
 * @property {boolean} autopilot
 * @property {{kind: string, id: string} | null} replay
 * @property {number} atMs
 */

/** A fault that is put to the player as it stands. */
export class Refusal extends Error {}
Refusal.prototype.name = 'Refusal';

/**
 * @param {string} what
 * @param {string} name
 * @returns {string} The name, without stray spaces.
 */
export function checkedName(what, name) {
  const tidy = name.trim().replace(/ +/g, ' ');
  if (new TextEncoder().encode(tidy).length > MAX_NAME_BYTES) {
    throw new Refusal(`${what} is too long: it may have ${MAX_NAME_BYTES} plain letters, ` +
      'or half as many Greek or Cyrillic ones.');
  }
  return tidy;
}

/**
 * @param {string} query
 * @returns {Request}
 */
export function readRequest(query) {
  // Of a parameter that is given twice the last counts, so that a link can be added to.
  const given = new Map(new URLSearchParams(query));
  /** @type {(key: string, form: RegExp, wanted: string) => string} */
  const read = (key, form, wanted) => {
    const value = given.get(key);
    if (value === undefined || form.test(value)) return value || '';
    throw new Refusal(`This link is damaged: "${key}" should be ${wanted}, not "${value}".`);
  };
  /** @type {(key: string) => boolean} */
  const flag = key => read(key, /^[01]$/, '0 or 1') === '1';
  /** @type {(key: string) => string} */
  const number = key => read(key, /^\d{1,18}$/, 'a whole number');

  const replays = ['race', 'lap'].map(kind => ({ kind, id: number(kind) })).filter(one => one.id);
  if (replays.length > 1) throw new Refusal('This link names both a race and a lap.');
  return {
    name: checkedName('The name in this link', given.get('name') || ''),
    room: checkedName('The room in this link', given.get('room') || ''),
    server: checkedName('The server in this link', given.get('server') || ''),
    spectate: flag('spectate'),
    autopilot: flag('autopilot'),
    replay: replays[0] || null,
    atMs: Math.min(Number(number('at')), MAX_AT_MS),
  };
}

/**
 * @param {{kind: string, id: string}} replay
 * @returns {Promise<File>} Its signed file.
 */
export async function fetchReplay({ kind, id }) {
  const response = await fetch(`files/${kind}-${id}.chicane`);
  if (response.ok) return new File([await response.blob()], `${kind} ${id}`);
  throw new Refusal(response.status === 404
    ? `This server has no recording of ${kind} ${id}.`
    : `The server could not send ${kind} ${id} (status ${response.status}). Try again shortly.`);
}
