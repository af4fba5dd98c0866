// The game's socket: datagrams wait here, as they would in a kernel, until it reads them.
import { openLink } from './transport.js';

const MAX_WAITING = 256;

export class Network {
  /** @param {() => void} onArrival */
  constructor(onArrival) {
    this.onArrival = onArrival;
    this.socketUrl = ''; // Set before each join.
    /** @type {Uint8Array[]} */
    this.waiting = [];
    /** @type {ReturnType<typeof openLink> | null} */
    this.link = null;
  }

  /** Drops any link that there is: the next datagram opens another. */
  close() {
    if (this.link) this.link.close();
    this.link = null;
    this.waiting = [];
  }

  /** @param {Uint8Array} datagram */
  send(datagram) {
    if (!this.link) {
      this.link = openLink(this.socketUrl, arrived => {
        if (this.waiting.length < MAX_WAITING) this.waiting.push(arrived);
        this.onArrival();
      });
    }
    this.link.send(datagram);
  }

  /**
   * @param {Uint8Array} buffer
   * @returns {number} The size of the datagram put there, or -1 if none waits.
   */
  receive(buffer) {
    const datagram = this.waiting.shift();
    if (!datagram) return -1;
    buffer.set(datagram.subarray(0, buffer.length));
    return Math.min(datagram.length, buffer.length);
  }
}
