// The page: it loads the game, asks for a name if the link gives none, and runs it.
import { canvas, element, nameField, show } from './elements.js';
import { keepFiles, lend } from './files.js';
import createGame from './game.js';
import { helpKeyboard } from './keyboard.js';
import { offerKeys } from './keys.js';
import { Loop } from './loop.js';
import { Network } from './network.js';
import { checkedName, fetchReplay, readRequest, Refusal } from './request.js';
import { isInFleet, offerServers, pickedServer, socketOf } from './servers.js';
import { followFingers } from './touch.js';

/** @typedef {import('./game.js').Game} Game */
/** @typedef {import('./request.js').Request} Request */
/**
 * @typedef {object} Choice
 * @property {string} name
 * @property {string} wish A value of the form's buttons.
 * @property {string} server Empty for this one.
 * @property {boolean} [passing] The name is not for next time.
 */

const fault = element('fault', HTMLElement);

/**
 * Where the browser refuses, the game's switch goes back by itself.
 * @param {boolean} wanted
 */
function askFullscreen(wanted) {
  if (!document.fullscreenEnabled) return;
  (wanted ? document.documentElement.requestFullscreen() : document.exitFullscreen())
    .catch(() => {});
}

/**
 * @param {Network} network
 * @returns {Promise<Game>}
 */
async function loadGame(network) {
  const response = await fetch('play/game.wasm');
  if (!response.ok) throw new Error(`the server answered ${response.status} for game.wasm`);
  const compiled = await WebAssembly.compile(await response.arrayBuffer());
  return new Promise((resolve, reject) => createGame({
    canvas,
    network,
    askFullscreen,
    instantiateWasm(imports, done) {
      WebAssembly.instantiate(compiled, imports).then(done).catch(reject);
      return {};
    },
  }).then(resolve, reject));
}

function warnUnsaved() {
  const warning = element('unsaved', HTMLElement);
  if (warning.onclick) return;
  warning.hidden = false;
  warning.onclick = () => {
    warning.hidden = true;
    canvas.focus();
  };
}

/**
 * A course's file is dropped on the page, as on the desktop game's window.
 * @param {Game} game
 */
function acceptCourses(game) {
  canvas.ondragover = event => event.preventDefault();
  canvas.ondrop = async event => {
    event.preventDefault();
    const [file] = event.dataTransfer ? event.dataTransfer.files : [];
    if (file) await lend(game, file, path => game.ccall('page_drop', null, ['string'], [path]));
  };
}

/**
 * Sound may start only from a key or a lifted finger. SDL tries just once, as the finger lands.
 * @param {Game} game
 */
function allowSound(game) {
  for (const kind of ['keydown', 'pointerup']) {
    addEventListener(kind, () => {
      if (game.SDL2 && game.SDL2.audioContext) game.SDL2.audioContext.resume();
    });
  }
}

/**
 * @param {string} kind
 * @returns {string} A name for one who has given none.
 */
function anyName(kind) {
  return `${kind} ${Math.floor(1e4 + Math.random() * 9e4)}`;
}

/** @returns {Promise<Choice>} */
function askPlayer() {
  show('start');
  if (!document.body.classList.contains('touch')) nameField.select();
  return new Promise(resolve => {
    element('start', HTMLFormElement).onsubmit = event => {
      event.preventDefault();
      const { value } = /** @type {HTMLButtonElement} */ (event.submitter);
      try {
        const name = checkedName('That name', nameField.value);
        if (name) resolve({ name, wish: value, server: pickedServer() });
      } catch (error) {
        fault.textContent = /** @type {Error} */ (error).message;
      }
    };
  });
}

/**
 * @param {Request} request
 * @returns {Choice | null} What to do with no click, if anything.
 */
function firstChoice({ name, spectate, server }) {
  // The choice before a reload is in the tab's history, where a copied link will not carry it.
  if (history.state) return history.state;
  if (name) return { name, wish: spectate ? 'watch' : 'race', server };
  // Under the driver's own name, a spectator would take the place of a tab that is racing.
  return spectate ? { name: anyName('spectator'), wish: 'watch', server, passing: true } : null;
}

/**
 * The name may be changed in the game, as when it is taken, and a reload must keep to that.
 * @param {Game} game
 */
function followName(game) {
  const name = game.ccall('page_name', 'string', [], []);
  if (history.state && name && name !== history.state.name) {
    history.replaceState({ ...history.state, name, passing: false }, '');
  }
}

/**
 * @param {Game} game
 * @param {Network} network
 * @param {Loop} loop
 * @param {Request} request
 */
async function play(game, network, loop, request) {
  if (request.room) element('race', HTMLElement).textContent = `Race in ${request.room}`;
  // It is of use only once the race has begun, so nothing waits for it.
  isInFleet().then(is => game.ccall('page_note_fleet', null, ['boolean'], [is]));
  for (let choice = firstChoice(request), last = request.server; ; choice = null) {
    nameField.value = game.ccall('page_name', 'string', [], []);
    if (!choice) offerServers(last, Boolean(request.room));
    choice = choice || await askPlayer();
    last = choice.server;
    try {
      network.socketUrl = await socketOf(choice.server);
    } catch (error) {
      fault.textContent = /** @type {Error} */ (error).message;
      continue;
    }
    const url = new URL(network.socketUrl, location.href);
    const port = url.port || (url.protocol === 'https:' ? 443 : 80);
    game.ccall('page_set_server', null, ['string'], [`${url.hostname}:${port}`]);
    history.replaceState(choice, '');
    game.ccall('page_set_name', null, ['string', 'boolean'], [choice.name, !choice.passing]);
    if (choice.wish !== 'menu') {
      game.ccall('page_join', null, ['string', 'boolean', 'boolean'],
        [request.room, choice.wish === 'watch', request.autopilot]);
    }
    await loop.run();
    history.replaceState(null, '');
    fault.textContent = game.ccall('page_fault', 'string', [], []);
  }
}

/**
 * @param {Game} game
 * @param {File} file
 * @param {number} atMs
 */
async function openReplay(game, file, atMs) {
  const why = await lend(game, file,
    path => game.ccall('page_replay', 'string', ['string', 'number'], [path, atMs]));
  if (why) throw new Refusal(`The game ${why}.`);
}

export async function main() {
  const request = readRequest(location.search);
  /** @type {Network} */
  const network = new Network(() => loop.keepUp());
  const [game, replay] = await Promise.all([
    loadGame(network), request.replay && fetchReplay(request.replay),
  ]);
  const storeFiles = keepFiles(game.FS, warnUnsaved);
  /** @type {Loop} */
  const loop = new Loop(game, () => {
    storeFiles();
    if (loop.running) followName(game);
  });
  const why = game.ccall('page_open', 'string', ['string'], [anyName('racer')]);
  if (why) throw new Error(why);
  // SDL measures the canvas only when it hears that the window has changed.
  new ResizeObserver(() => dispatchEvent(new Event('resize'))).observe(canvas);
  helpKeyboard(game);
  acceptCourses(game);
  allowSound(game);
  followFingers(game);
  offerKeys(game, storeFiles);
  addEventListener('pagehide', () => loop.stop());
  // The browser's Back button may bring back the page as it was left, with no connection.
  addEventListener('pageshow', event => event.persisted && location.reload());
  document.addEventListener('visibilitychange', () => loop.save());

  if (replay) {
    await openReplay(game, replay, request.atMs);
    await loop.run();
  }
  await play(game, network, loop, request);
}
