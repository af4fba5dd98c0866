// Keeps the game's files (keys, settings, courses and best laps) from one visit to the next. Each
// is an item of localStorage named by its path, and a tab writes only those that it has changed.
// So two tabs cannot undo each other's work, as they would by saving whole folders.

/** Where the game's host interface keeps everything. */
const FOLDER = '/chicane';
const MAX_LENT_BYTES = 256 << 20;

/** @typedef {import('./game.js').FileSystem} FileSystem */

/**
 * @param {FileSystem} fs
 * @param {string} folder
 * @returns {string[]}
 */
function pathsIn(fs, folder) {
  return fs.readdir(folder).filter(name => name !== '.' && name !== '..').flatMap(name => {
    const path = `${folder}/${name}`;
    return fs.isDir(fs.stat(path).mode) ? pathsIn(fs, path) : [path];
  });
}

/**
 * Loads what is stored, now and whenever another tab stores more.
 * @param {FileSystem} fs
 * @param {() => void} onUnsaved Called when the browser refuses to store.
 * @returns {() => void} Stores what has changed.
 */
export function keepFiles(fs, onUnsaved) {
  // A file that is as it is stored is dated 0, until the game writes it.
  /** @type {(path: string | null, text: string | null) => void} */
  const load = (path, text) => {
    if (!path || !path.startsWith(`${FOLDER}/`) || text === null) return;
    fs.mkdirTree(path.slice(0, path.lastIndexOf('/')));
    fs.writeFile(path, Uint8Array.from(text, letter => letter.charCodeAt(0)));
    fs.utime(path, 0, 0);
  };
  /** @type {(path: string) => void} */
  const store = path => {
    if (fs.stat(path).mtime.getTime() === 0) return;
    fs.utime(path, 0, 0);
    try {
      const letters = Array.from(fs.readFile(path), byte => String.fromCharCode(byte));
      localStorage.setItem(path, letters.join(''));
    } catch (error) {
      onUnsaved();
    }
  };

  fs.mkdirTree(FOLDER);
  try {
    for (const path of Object.keys(localStorage)) load(path, localStorage.getItem(path));
  } catch (error) {
    onUnsaved();
  }
  addEventListener('storage', event => load(event.key, event.newValue));
  return () => pathsIn(fs, FOLDER).forEach(store);
}

/**
 * Lets the game read one of the player's or the server's files, under the file's own name.
 * @template T
 * @param {import('./game.js').Game} game
 * @param {File} file
 * @param {(path: string) => T} read
 * @returns {Promise<T>}
 */
export async function lend(game, file, read) {
  // Cut short, a huge file is still refused for what it is.
  game.FS.writeFile(file.name, new Uint8Array(await file.slice(0, MAX_LENT_BYTES).arrayBuffer()));
  const result = read(file.name);
  game.FS.unlink(file.name);
  return result;
}
