// Asks before what cannot be undone, and keeps the room on show fresh. The desk works without it.

const REFRESH_MS = 2000;

document.addEventListener('submit', (event) => {
  const question = /** @type {HTMLFormElement} */ (event.target).dataset.ask;
  if (question && !confirm(question)) event.preventDefault();
});

/**
 * A part that is being worked in is left alone, so that no row moves under a finger.
 * @param {string} room
 */
async function refresh(room) {
  const reply = await fetch(`desk?refresh=1&room=${encodeURIComponent(room)}`);
  if (!reply.ok) throw new Error(`status ${reply.status}`);
  const page = new DOMParser().parseFromString(await reply.text(), 'text/html');
  document.dispatchEvent(new CustomEvent('fetched', { detail: page }));
  for (const shown of document.querySelectorAll('[data-live]')) {
    const fresh = page.getElementById(shown.id);
    if (fresh && !shown.querySelector('[open]') && !shown.matches(':active') &&
        fresh.textContent !== shown.textContent) shown.replaceChildren(...fresh.childNodes);
  }
}

/** @param {string} room */
async function poll(room) {
  if (!document.hidden) {
    const failed = await refresh(room).then(() => false, () => true);
    document.body.classList.toggle('is-stale', failed);
  }
  setTimeout(poll, REFRESH_MS, room);
}

const now = document.getElementById('now');
if (now) setTimeout(poll, REFRESH_MS, now.dataset.room);
