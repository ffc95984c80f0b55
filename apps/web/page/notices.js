// Messages: a notice over the picture, and the curtain that covers a page which cannot go on.
import { element, setText } from './dom.js';

const BRIEF_MS = 4000;
const notice = element('#notice');
let timer = 0;

export function dismiss() {
  clearTimeout(timer);
  notice.hidden = true;
}

/**
 * @param {string} text
 * @param {'brief' | 'lasting' | 'bad'} kind
 */
export function notify(text, kind) {
  dismiss();
  notice.hidden = false;
  notice.classList.toggle('bad', kind === 'bad');
  element('#notice-text').textContent = text;
  if (kind === 'brief') timer = window.setTimeout(dismiss, BRIEF_MS);
}

/** @param {unknown} error */
export function causeOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  if (/out of memory|allocat/i.test(text)) return 'the browser has run out of memory.';
  return text.replace(/\.?$/, '.');
}

/** @param {string} text */
export function halt(text) {
  document.exitPointerLock?.();
  document.body.dataset.state = 'failed';
  setText(element('#curtain-text'), text);
}

element('#curtain-help').hidden = true;
element('#dismiss').addEventListener('click', dismiss);
