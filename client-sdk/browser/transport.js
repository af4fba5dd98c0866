// Carries a game's datagrams between a browser and chicaned. They go by WebSocket at first, and by
// an unreliable WebRTC data channel whenever one can be had, so that a lost packet holds up no
// others. The server sees each switch as a change of address. docs/protocol.md has the details.

const CHANNEL_REQUEST = 'channel';
const HELD_DATAGRAMS = 4;
const MOST_BUFFERED_BYTES = 16384;
const FIRST_REOPEN_MS = 250;
const LAST_REOPEN_MS = 4000;
const FIRST_RETRY_MS = 5000;
const LAST_RETRY_MS = 300000;
const CHANNEL_OPENING_MS = 10000;
const SOCKET_OPENING_MS = 10000;
// The server speaks at least four times a second to a client that it hears.
const CHANNEL_SILENCE_MS = 400;
const SOCKET_SILENCE_MS = 5000;
const UNANSWERED_DATAGRAMS = 8;

/**
 * @typedef {object} Link
 * @property {(bytes: Uint8Array) => void} send Copies one datagram, which may be lost.
 * @property {() => void} close
 * @property {() => 'none' | 'socket' | 'channel'} route The way that the next datagram would go.
 */

/**
 * @typedef {object} Offer The server's end of a data channel.
 * @property {string} user
 * @property {string} password
 * @property {string} fingerprint Its certificate's SHA-256, in hexadecimal.
 * @property {number} port The game's, on the host that serves the page.
 * @property {{host: string, port: number}[]} places Where the server thinks it can be reached.
 */

/** @typedef {(bytes: Uint8Array) => void} Receiver */

/**
 * Notices a path that has died without a word. It counts datagrams as well as time, because a page
 * that has been stalled or hidden has heard nothing through no fault of the path.
 */
class Silence {
  /** @param {number} limitMs */
  constructor(limitMs) {
    this.limitMs = limitMs;
    this.unanswered = 0;
    this.sinceMs = 0;
  }

  heard() {
    this.unanswered = 0;
  }

  /** Notes a datagram sent. @returns {boolean} Whether the silence has now lasted too long. */
  sent() {
    if (this.unanswered++ === 0) this.sinceMs = performance.now();
    const silentMs = performance.now() - this.sinceMs;
    return this.unanswered > UNANSWERED_DATAGRAMS && silentMs > this.limitMs;
  }
}

/**
 * The session description that a full WebRTC peer would have answered with.
 * @param {Offer} offer
 * @param {string} pageHost
 * @returns {string}
 */
function describe(offer, pageHost) {
  const places = [...offer.places];
  if (!places.some((place) => place.host === pageHost && place.port === offer.port)) {
    places.push({host: pageHost, port: offer.port});
  }
  return [
    'v=0',
    'o=- 1 1 IN IP4 0.0.0.0',
    's=-',
    't=0 0',
    'a=ice-lite',
    'a=group:BUNDLE 0',
    'm=application 9 UDP/DTLS/SCTP webrtc-datachannel',
    'c=IN IP4 0.0.0.0',
    'a=mid:0',
    `a=ice-ufrag:${offer.user}`,
    `a=ice-pwd:${offer.password}`,
    `a=fingerprint:sha-256 ${offer.fingerprint.toUpperCase().replace(/..(?!$)/g, '$&:')}`,
    'a=setup:passive',
    'a=sctp-port:5000',
    'a=max-message-size:1200',
    ...places.map(({host, port}, i) => `a=candidate:${i} 1 udp ${99 - i} ${host} ${port} typ host`),
    'a=end-of-candidates',
    '',
  ].join('\r\n');
}

/** One attempt at a data channel, from the server's offer until it fails or is closed. */
class Channel {
  /**
   * @param {string} description
   * @param {Receiver} onDatagram
   * @param {() => void} onLost Not called after close().
   */
  constructor(description, onDatagram, onLost) {
    this.onLost = onLost;
    this.closed = false;
    this.silence = new Silence(CHANNEL_SILENCE_MS);
    this.peer = new RTCPeerConnection();
    this.data = this.peer.createDataChannel(
        'chicane', {negotiated: true, id: 0, ordered: false, maxRetransmits: 0});
    this.data.binaryType = 'arraybuffer';
    this.deadline = setTimeout(() => this.fail(), CHANNEL_OPENING_MS);
    this.data.onopen = () => clearTimeout(this.deadline);
    this.data.onclose = () => this.fail();
    this.data.onmessage = (event) => {
      this.silence.heard();
      onDatagram(new Uint8Array(event.data));
    };
    this.connect(description).catch(() => this.fail());
  }

  /** @param {string} description */
  async connect(description) {
    await this.peer.setLocalDescription(await this.peer.createOffer());
    await this.peer.setRemoteDescription({type: 'answer', sdp: description});
  }

  isOpen() {
    return !this.closed && this.data.readyState === 'open';
  }

  /**
   * @param {Uint8Array} bytes
   * @returns {boolean} False if the datagram must go another way.
   */
  send(bytes) {
    if (this.isOpen() && this.silence.sent()) this.fail();
    if (!this.isOpen()) return false;
    if (this.data.bufferedAmount < MOST_BUFFERED_BYTES) this.data.send(bytes);
    return true;
  }

  fail() {
    if (this.closed) return;
    this.close();
    this.onLost();
  }

  close() {
    this.closed = true;
    clearTimeout(this.deadline);
    this.data.onmessage = null;
    this.peer.close();
  }
}

/** One WebSocket, and the channels that the server offers through it. */
class Connection {
  /**
   * @param {URL} url
   * @param {Receiver} onDatagram
   */
  constructor(url, onDatagram) {
    this.pageHost = url.hostname.replace(/^\[|\]$/g, '');
    this.onDatagram = onDatagram;
    this.closed = false;
    this.answered = false;
    this.silence = new Silence(SOCKET_SILENCE_MS);
    /** @type {Uint8Array[]} */
    this.held = [];
    /** @type {Channel | null} */
    this.channel = null;
    this.offeredMs = 0;
    this.retryMs = FIRST_RETRY_MS;
    this.timer = setTimeout(() => this.close(), SOCKET_OPENING_MS);
    this.socket = new WebSocket(url.href);
    this.socket.binaryType = 'arraybuffer';
    this.socket.onopen = () => this.opened();
    this.socket.onclose = () => this.close();
    this.socket.onmessage = (event) => this.receive(event.data);
  }

  opened() {
    clearTimeout(this.timer);
    this.held.splice(0).forEach((bytes) => this.socket.send(bytes));
    this.askForChannel();
  }

  askForChannel() {
    if (typeof RTCPeerConnection === 'function') this.socket.send(CHANNEL_REQUEST);
  }

  /** @param {string | ArrayBuffer} message */
  receive(message) {
    this.answered = true;
    this.silence.heard();
    if (typeof message !== 'string') {
      this.onDatagram(new Uint8Array(message));
    } else if (!this.channel) {
      this.offeredMs = performance.now();
      const description = describe(JSON.parse(message), this.pageHost);
      this.channel = new Channel(description, this.onDatagram, () => this.loseChannel());
    }
  }

  /** Where channels keep failing, they are tried ever less often. */
  loseChannel() {
    this.channel = null;
    this.silence.heard();
    if (performance.now() - this.offeredMs > LAST_RETRY_MS) this.retryMs = FIRST_RETRY_MS;
    this.timer = setTimeout(() => this.askForChannel(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LAST_RETRY_MS);
  }

  /** @param {Uint8Array} bytes */
  send(bytes) {
    if (this.channel && this.channel.send(bytes)) return;
    if (this.socket.readyState === WebSocket.CONNECTING) {
      this.held = [...this.held, bytes].slice(-HELD_DATAGRAMS);
    } else if (this.socket.readyState !== WebSocket.OPEN || this.silence.sent()) {
      this.close();
    } else if (this.socket.bufferedAmount < MOST_BUFFERED_BYTES) {
      this.socket.send(bytes);
    }
  }

  /** @returns {'none' | 'socket' | 'channel'} */
  route() {
    if (this.channel && this.channel.isOpen()) return 'channel';
    return this.socket.readyState === WebSocket.OPEN ? 'socket' : 'none';
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
    if (this.channel) this.channel.close();
    this.socket.onmessage = null;
    this.socket.close();
  }
}

/**
 * A lost socket is opened again when there is next something to send.
 * @param {string | URL} socketUrl Of /play/socket. It may be relative, and may say http.
 * @param {Receiver} onDatagram
 * @returns {Link}
 */
export function openLink(socketUrl, onDatagram) {
  const url = new URL(String(socketUrl), location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  let connection = new Connection(url, onDatagram);
  let openedMs = performance.now();
  let reopenMs = FIRST_REOPEN_MS;
  let closed = false;

  function reopenIfDue() {
    if (connection.answered) reopenMs = FIRST_REOPEN_MS;
    if (performance.now() - openedMs < reopenMs) return;
    connection = new Connection(url, onDatagram);
    openedMs = performance.now();
    reopenMs = Math.min(2 * reopenMs, LAST_REOPEN_MS);
  }

  return {
    send(bytes) {
      if (connection.closed && !closed) reopenIfDue();
      if (!connection.closed) connection.send(bytes.slice());
    },
    close() {
      closed = true;
      connection.close();
    },
    route: () => connection.route(),
  };
}
