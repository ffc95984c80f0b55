// The keys, the stick and the jump button. What is held is passed on once a frame.
import { element, onPress } from './dom.js';

/** @typedef {import('./app.js').App} App */

const KEY_PIXELS_A_SECOND = 450;
const KEY_DOUBLINGS_A_SECOND = 1.5;
const LONGEST_SECONDS = 0.1;

/** @type {Record<string, import('./engine.js').Action | undefined>} By place, like W A S D. */
const ACTION_KEYS = { KeyQ: 'dig', KeyE: 'build', KeyR: 'drop' };
/** @type {Record<string, import('./engine.js').Mode | undefined>} By letter. */
const MODE_KEYS = { o: 'orbit', p: 'walk', m: 'map' };
const HELD_KEYS = /^(Key[WASD]|Arrow.+|Shift.+|Space|Equal|Minus|NumpadAdd|NumpadSubtract)$/;

/** @type {Set<string>} */
const held = new Set();
/** @type {Set<string>} Since the last frame, as a tap may be over before the next. */
const tapped = new Set();
const stick = { right: 0, ahead: 0 };

/** @param {string[]} codes */
const isDown = (...codes) => codes.some((code) => held.has(code) || tapped.has(code));
/** @param {string} more @param {string} less */
const axis = (more, less) => Number(isDown(more)) - Number(isDown(less));

/** @param {App} app @param {string} code */
function hold(app, code) {
  held.add(code);
  tapped.add(code);
  app.wake();
}

/** @param {App} app @param {KeyboardEvent} event */
function press(app, event) {
  const isForControl = event.code === 'Space' && event.target instanceof Element && event.target.closest('#hud');
  if (event.ctrlKey || event.metaKey || event.altKey || isForControl || document.querySelector('dialog[open]')) return;
  const action = ACTION_KEYS[event.code];
  const mode = MODE_KEYS[event.key.toLowerCase()];
  const block = Number(/^Digit([1-9])$/.exec(event.code)?.[1]) - 1;
  if (HELD_KEYS.test(event.code)) hold(app, event.code);
  else if (action && !event.repeat) app.act(action);
  else if (mode) app.setMode(mode);
  else if (block < element('#blocks').childElementCount) app.chooseBlock(block);
  else return;
  event.preventDefault();
}

/** @param {App} app */
function connectStick(app) {
  const pad = element('#stick');
  /** @param {number} right @param {number} down In shares of the way to the rim. */
  const push = (right, down) => {
    const excess = Math.max(Math.hypot(right, down), 1);
    Object.assign(stick, { right: right / excess, ahead: -down / excess });
    element('#knob').style.translate = `${stick.right * 65}% ${stick.ahead * -65}%`;
    app.wake();
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.type === 'pointerdown') pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { x, y, width } = pad.getBoundingClientRect();
    push((event.clientX - x - width / 2) / (width / 3), (event.clientY - y - width / 2) / (width / 3));
  };
  pad.addEventListener('pointerdown', follow);
  pad.addEventListener('pointermove', follow);
  for (const type of ['pointerup', 'pointercancel', 'lostpointercapture']) pad.addEventListener(type, () => push(0, 0));
  app.addEventListener('change', () => app.mode !== 'walk' && (stick.ahead || stick.right) && push(0, 0));

  const jump = element('#jump');
  onPress(jump, () => hold(app, 'Jump'));
  for (const type of ['pointerup', 'pointercancel', 'pointerleave', 'click'])
    jump.addEventListener(type, () => held.delete('Jump'));
}

/** @param {App} app @param {number} seconds */
function apply({ engine, mode }, seconds) {
  const pixels = KEY_PIXELS_A_SECOND * seconds;
  const [ahead, right] = [axis('KeyW', 'KeyS'), axis('KeyD', 'KeyA')];
  const turn = mode === 'walk' ? pixels : -pixels;
  engine.steer(ahead + stick.ahead, right + stick.right, isDown('ShiftLeft', 'ShiftRight'), isDown('Space', 'Jump'));
  engine.pan(-right * pixels, ahead * pixels);
  engine.drag(axis('ArrowRight', 'ArrowLeft') * turn, axis('ArrowDown', 'ArrowUp') * turn);
  engine.zoom(2 ** ((axis('Equal', 'Minus') + axis('NumpadAdd', 'NumpadSubtract')) * KEY_DOUBLINGS_A_SECOND * seconds));
  const isHeld = held.size + tapped.size > 0 || stick.ahead !== 0 || stick.right !== 0;
  tapped.clear();
  return isHeld;
}

/** @param {App} app */
export function connectSteering(app) {
  addEventListener('keydown', (event) => press(app, event));
  addEventListener('keyup', (event) => held.delete(event.code));
  addEventListener('blur', () => held.clear());
  connectStick(app);
  app.applyInput = (seconds) => apply(app, Math.min(seconds, LONGEST_SECONDS));
}
