// Carries a driver's key to and from a file, the same that the desktop game exports and imports.
import { element, nameField } from './elements.js';
import { lend } from './files.js';
import { checkedName } from './request.js';

/** @typedef {import('./game.js').Game} Game */

/**
 * @param {Game} game
 * @param {string} name
 * @returns {Promise<string>} What to tell the player.
 */
async function saveKey(game, name) {
  const path = 'exported.key';
  const why = game.ccall('page_export_key', 'string', ['string', 'string'], [name, path]);
  if (why) return `Nothing was saved: ${why}.`;
  const link = document.createElement('a');
  link.download = `${name}.key`;
  link.href = URL.createObjectURL(new Blob([game.FS.readFile(path)]));
  link.click();
  game.FS.unlink(path);
  return `Saved as ${link.download}. Whoever has that file can drive as you.`;
}

/**
 * @param {Game} game
 * @param {string} name
 * @param {File} file
 * @returns {Promise<string>} What to tell the player.
 */
async function loadKey(game, name, file) {
  const why = await lend(game, file,
    path => game.ccall('page_import_key', 'string', ['string', 'string'], [name, path]));
  return why ? `Nothing was changed: ${why}.` : `${name} now drives with that key.`;
}

/**
 * @param {Game} game
 * @param {() => void} storeFiles
 */
export function offerKeys(game, storeFiles) {
  const picker = element('key-file', HTMLInputElement);
  const news = element('key-news', HTMLElement);
  /** @type {(move: (name: string) => Promise<string>) => Promise<void>} */
  const report = async move => {
    try {
      news.textContent = await move(checkedName('That name', nameField.value));
    } catch (error) {
      news.textContent = /** @type {Error} */ (error).message;
    }
    storeFiles();
  };
  element('save-key', HTMLElement).onclick = () => {
    if (nameField.reportValidity()) report(name => saveKey(game, name));
  };
  element('load-key', HTMLElement).onclick = () => {
    if (nameField.reportValidity()) picker.click();
  };
  picker.onchange = () => {
    const [file] = picker.files || [];
    if (file) report(name => loadKey(game, name, file));
    picker.value = '';
  };
}
