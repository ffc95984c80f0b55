// Finds the page's elements, and writes to them. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`The page has no ${selector}`);
  return element;
}

/** @param {string} selector */
export const element = (selector) => find(selector, HTMLElement);

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function setSize(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** @param {HTMLCanvasElement} canvas @param {ImageData} image */
export function showImage(canvas, image) {
  setSize(canvas, image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

/**
 * Answers a pointer as it comes down, since a second finger makes no click, and a key as usual.
 * @param {HTMLElement} button
 * @param {() => void} press
 */
export function onPress(button, press) {
  button.addEventListener('pointerdown', (event) => event.button === 0 && press());
  button.addEventListener('click', (event) => event.detail === 0 && press());
}
