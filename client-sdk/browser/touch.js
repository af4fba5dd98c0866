// The buttons beside the picture on a touch screen. A finger may slide from one to the next.

/** @typedef {import('./game.js').Game} Game */

/**
 * @param {PointerEvent} event
 * @returns {HTMLElement | null}
 */
function buttonAt(event) {
  const found = document.elementFromPoint(event.clientX, event.clientY);
  return found && found.closest('[data-action]');
}

/**
 * Shows the buttons on a phone, and on any other screen from its first touch.
 * @param {Game} game
 */
function watchForTouch(game) {
  const showButtons = () => {
    document.body.classList.add('touch');
    game._page_note_finger();
  };
  if (matchMedia('(pointer: coarse)').matches) showButtons();
  // Only as the finger lifts, so that nothing moves under it.
  addEventListener('pointerup', event => event.pointerType === 'touch' && showButtons());
}

/** @param {Game} game */
export function followFingers(game) {
  watchForTouch(game);
  /** @type {Map<number, HTMLElement>} */
  const fingers = new Map();
  /** @type {HTMLElement[]} */
  const buttons = Array.from(document.querySelectorAll('[data-action]'));

  const update = () => {
    const held = new Set(fingers.values());
    for (const button of buttons) {
      const down = held.has(button);
      if (down === button.classList.contains('held')) continue;
      button.classList.toggle('held', down);
      game.ccall('page_hold', null, ['string', 'boolean'], [button.dataset.action || '', down]);
    }
  };
  /** @param {PointerEvent} event */
  const lift = event => {
    fingers.delete(event.pointerId);
    update();
  };

  addEventListener('pointerdown', event => {
    const button = buttonAt(event);
    if (!button) return;
    event.preventDefault(); // The canvas keeps the keyboard.
    fingers.set(event.pointerId, button);
    update();
  });
  addEventListener('pointermove', event => {
    const to = fingers.has(event.pointerId) && buttonAt(event);
    // A thumb that drifts off a pedal still holds it, and never slides on to Rescue.
    if (!to || !to.matches('.large *')) return;
    fingers.set(event.pointerId, to);
    update();
  });
  addEventListener('pointerup', lift);
  addEventListener('pointercancel', lift);
  addEventListener('blur', () => {
    fingers.clear();
    update();
  });
  for (const button of buttons) button.oncontextmenu = event => event.preventDefault();
}
