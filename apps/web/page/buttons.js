// The buttons for modes, blocks, actions and dialogs, and the hint that goes with the mode.
import { element, find, onPress, setText, showImage } from './dom.js';
import { ACTIONS, MODES } from './engine.js';

/** @typedef {import('./app.js').App} App */

const HINTS = {
  orbit: { mouse: 'Drag to orbit · scroll to zoom · right-drag to move', touch: 'Drag to orbit · pinch to zoom' },
  walk: { mouse: 'W A S D to walk · Space to jump · click to look about', touch: 'Stick to walk · drag to look' },
  map: { mouse: 'Drag to move · scroll to zoom', touch: 'Drag to move · pinch to zoom' },
};
const LOCKED_HINT = 'Left click digs · right click builds · Esc frees the mouse';

/** @param {App} app */
function addBlocks(app) {
  return Array.from(app.engine.blocks(), ({ name, icon }, index) => {
    const button = element('#blocks').appendChild(document.createElement('button'));
    button.title = `${name} (${index + 1})`;
    button.setAttribute('aria-label', name);
    if (icon) showImage(button.appendChild(document.createElement('canvas')), icon);
    onPress(button, () => app.chooseBlock(index));
    return button;
  });
}

/** @param {App} app */
function connectDialogs(app) {
  for (const name of ['download', 'help']) {
    const dialog = find(`#${name}`, HTMLDialogElement);
    element(`#show-${name}`).addEventListener('click', () => dialog.showModal());
    dialog.addEventListener('click', ({ target, detail }) => {
      if (target !== dialog && !(target instanceof Element && target.closest('[data-closes]:enabled'))) return;
      dialog.close();
      if (detail > 0) app.stage.focus();
    });
  }
}

/** @param {App} app */
export function connectButtons(app) {
  const { body } = document;
  const blocks = addBlocks(app);
  const refresh = () => {
    body.dataset.mode = app.mode;
    for (const mode of MODES) element(`button[data-mode=${mode}]`).setAttribute('aria-pressed', `${mode === app.mode}`);
    blocks.forEach((button, index) => button.setAttribute('aria-pressed', `${index === app.block}`));
    const hint = HINTS[app.mode][body.classList.contains('touch') ? 'touch' : 'mouse'];
    setText(element('#hint'), document.pointerLockElement ? LOCKED_HINT : hint);
  };
  app.addEventListener('change', refresh);
  document.addEventListener('pointerlockchange', refresh);

  for (const mode of MODES) element(`button[data-mode=${mode}]`).addEventListener('click', () => app.setMode(mode));
  for (const action of ACTIONS) onPress(element(`[data-action=${action}]`), () => app.act(action));
  connectDialogs(app);
  // After a click, Space should jump, and not press the button again.
  element('#hud').addEventListener('click', (event) => event.detail > 0 && app.stage.focus());

  // A device with both follows the pointer that was last used on the picture, where no button moves from under it.
  body.classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
  app.stage.addEventListener('pointerdown', (event) => {
    body.classList.toggle('touch', event.pointerType !== 'mouse');
    refresh();
  });
  find('#counters', HTMLDetailsElement).open = matchMedia('(min-width: 900px) and (min-height: 500px)').matches;
}
