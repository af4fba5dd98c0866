// Starts the page, and says why if it stops. It imports nothing beforehand, so that it can also
// report a script that fails to load.

/**
 * @param {Error} error
 * @returns {string}
 */
function explain(error) {
  if (error.name === 'Refusal') return error.message;
  if (typeof WebAssembly === 'undefined' || error instanceof WebAssembly.CompileError) {
    return 'This browser cannot run the game. It needs WebAssembly with SIMD, as in Chrome 91, ' +
      'Firefox 89, Safari 16.4 and later.';
  }
  return `The game has stopped (${error.message}). Reload the page to try again.`;
}

/** @param {Error} error */
function giveUp(error) {
  /** @type {HTMLElement} */ (document.getElementById('fault')).textContent = explain(error);
  document.body.dataset.showing = 'broken';
}

import('./page.js').then(page => page.main()).catch(giveUp);
