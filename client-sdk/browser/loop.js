// The main loop. Frames follow the display. When they are slow, or stop because the tab is hidden,
// the race is kept up between them, so that the driver's controls and place are not lost.
import { canvas, show } from './elements.js';

/** In the order of page_mode, in main.c. */
const MODES = ['', 'menu', 'typing', 'driving', 'watching'];
const LONGEST_GAP_MS = 25;
const SAVE_EVERY_MS = 1000;

/** @typedef {import('./game.js').Game} Game */

export class Loop {
  /**
   * @param {Game} game
   * @param {() => void} onSaved Called when the game's files are up to date.
   */
  constructor(game, onSaved) {
    this.game = game;
    this.onSaved = onSaved;
    this.running = false;
    this.steppedMs = 0;
  }

  save() {
    this.game._page_save();
    this.onSaved();
  }

  /** A hidden tab's timers are slowed to one a second, so each datagram calls this too. */
  keepUp() {
    if (!this.running || performance.now() - this.steppedMs < LONGEST_GAP_MS) return;
    this.steppedMs = performance.now();
    this.game._page_keep_up(document.hidden);
  }

  /** Says goodbye to the server, and keeps everything. */
  stop() {
    this.running = false;
    this.game._page_leave();
    this.save();
  }

  /** @returns {Promise<void>} Settles when the player quits. */
  async run() {
    const timers = [
      setInterval(() => this.keepUp(), LONGEST_GAP_MS / 2),
      setInterval(() => this.save(), SAVE_EVERY_MS),
    ];
    this.running = true;
    this.save();
    show('menu');
    canvas.focus();
    try {
      while (this.running) {
        // In a frame that has no size just now, there is nothing to draw on.
        if (canvas.width && canvas.height) {
          this.steppedMs = performance.now();
          const mode = MODES[this.game._page_frame()];
          if (!mode) break;
          show(mode);
        }
        await new Promise(requestAnimationFrame);
      }
    } finally {
      this.running = false;
      timers.forEach(clearInterval);
    }
    this.stop();
  }
}
