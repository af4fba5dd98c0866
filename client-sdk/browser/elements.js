// The page's elements, and which of its parts is up.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

export const canvas = element('canvas', HTMLCanvasElement);
export const nameField = element('name', HTMLInputElement);

/** @param {string} part One of the values that play.css knows. */
export function show(part) {
  if (document.body.dataset.showing !== part) document.body.dataset.showing = part;
}
