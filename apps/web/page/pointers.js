// The mouse and fingers on the picture: drags, pinches, the wheel, and a locked pointer for walking.

/** @typedef {import('./app.js').App} App */
/** @typedef {{x: number, y: number}} Point */

/** In pixels: a press that moves less is a click. */
const CLICK_SLACK = 5;
const WHEEL_PIXELS_A_DOUBLING = 400;
const PIXELS_A_LINE = 32;

/** @param {Point[]} points One or two. */
function grip([first, second = first]) {
  const span = Math.hypot(first.x - second.x, first.y - second.y);
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, span };
}

/** @param {App} app */
function connectDrags(app) {
  const { stage, engine } = app;
  /** @type {Map<number, Point>} */
  const held = new Map();
  let travel = 0;

  stage.addEventListener('pointerdown', (event) => {
    if (document.pointerLockElement) return;
    stage.setPointerCapture(event.pointerId);
    held.set(event.pointerId, { x: event.clientX, y: event.clientY });
    travel = 0;
  });
  stage.addEventListener('pointermove', (event) => {
    if (!held.has(event.pointerId)) return;
    const before = grip([...held.values()]);
    held.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip([...held.values()]);
    const [right, down] = [after.x - before.x, after.y - before.y];
    travel += Math.hypot(right, down);
    if (app.mode !== 'walk' && (held.size > 1 || event.buttons > 1 || event.shiftKey)) engine.pan(right, down);
    else engine.drag(right, down);
    if (before.span > 0 && after.span > 0) engine.zoom(after.span / before.span);
    app.wake();
  });
  stage.addEventListener('pointercancel', (event) => held.delete(event.pointerId));
  stage.addEventListener('pointerup', (event) => {
    const isClick = held.delete(event.pointerId) && event.pointerType === 'mouse' && travel < CLICK_SLACK;
    // If the browser refuses, dragging still looks about.
    if (isClick && app.mode === 'walk') Promise.resolve(stage.requestPointerLock()).catch(() => {});
  });
}

/** @param {App} app */
export function connectPointers(app) {
  const { stage, engine } = app;
  connectDrags(app);
  stage.addEventListener('contextmenu', (event) => event.preventDefault());
  stage.addEventListener('mousemove', (event) => {
    if (!document.pointerLockElement) return;
    engine.drag(event.movementX, event.movementY);
    app.wake();
  });
  stage.addEventListener('mousedown', (event) => {
    const action = /** @type {const} */ (['dig', 'drop', 'build']).at(event.button);
    if (action && document.pointerLockElement) app.act(action);
  });
  stage.addEventListener('wheel', (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE);
    engine.zoom(2 ** (-pixels / WHEEL_PIXELS_A_DOUBLING));
    app.wake();
  }, { passive: false });
}
