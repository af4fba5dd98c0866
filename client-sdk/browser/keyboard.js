// What SDL's own handling of keys lacks: the browser's shortcuts, pasting, and a phone's keyboard.
import { canvas, element } from './elements.js';

/** @typedef {import('./game.js').Game} Game */

/** @type {(game: Game, key: string) => void} The key is by SDL's name. */
function tapKey(game, key) {
  game.ccall('page_tap_key', null, ['string'], [key]);
}

/** @type {(game: Game, text: string) => void} */
function type(game, text) {
  for (const letter of text) game.ccall('page_type', null, ['string'], [letter]);
}

/**
 * A phone shows its keyboard only for a field, and reports few keys, only how the field changed.
 * @param {Game} game
 */
function followHiddenField(game) {
  const field = element('typing', HTMLInputElement);
  /** @type {string[]} */
  let before = [];
  element('show-keyboard', HTMLElement).onclick = () => {
    field.value = '';
    before = [];
    field.focus();
  };
  field.oninput = () => {
    const now = [...field.value];
    let same = 0;
    while (same < before.length && before[same] === now[same]) same++;
    before.slice(same).forEach(() => tapKey(game, 'Backspace'));
    type(game, now.slice(same).join(''));
    before = now;
  };
  field.onkeydown = event => {
    // The game may hold text from before the keyboard came up.
    if (event.key === 'Backspace' && !field.value) tapKey(game, 'Backspace');
    if (event.key !== 'Enter') return;
    tapKey(game, 'Return');
    canvas.focus();
  };
}

/** @param {Game} game */
export function helpKeyboard(game) {
  // SDL would swallow reload, full screen and the like. AltGr, which types, reports Ctrl and Alt.
  addEventListener('keydown', event => {
    if (/^F\d/.test(event.key) || event.metaKey || (event.ctrlKey && !event.altKey)) {
      event.stopPropagation();
    }
  }, true);
  addEventListener('paste', event => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    if (document.activeElement !== canvas || !clipboardData) return;
    type(game, clipboardData.getData('text').split(/[\t\r\n]/)[0].slice(0, 256));
  });
  canvas.onpointerdown = () => canvas.focus();
  canvas.oncontextmenu = event => event.preventDefault();
  followHiddenField(game);
}
