// Opens files that are chosen or dropped, and downloads the scene.
import { element, find } from './dom.js';
import { FORMATS } from './engine.js';
import { causeOf, dismiss, notify } from './notices.js';

/** @typedef {import('./app.js').App} App */

const MOST_FILE_BYTES = 512 * 2 ** 20;
const DOWNLOAD_MS = 60_000;

/** Of the scene's file, with no ending. */
let stem = '';

/** @param {App} app */
const mayLeave = (app) => !app.hasEdits || confirm('Your edits have not been downloaded. Open another scene anyway?');

/** @param {App} app @param {string} title */
function showNotes(app, title) {
  const notes = app.engine.notes();
  if (notes) notify(`${title}\n${notes}`, 'lasting');
  else dismiss();
}

/** @param {App} app @param {string} name @param {Uint8Array | null} bytes */
function open(app, name, bytes) {
  if (!app.open(name, bytes)) return false;
  stem = (bytes && name.replace(/\.[^.]*$/, '')) || 'world';
  element('#scene-name').textContent = element('#scene-name').title = name;
  document.title = `${name} – Karst`;
  showNotes(app, `Opened ${name}, with these notes:`);
  return true;
}

/** @param {App} app */
export const openBuiltIn = (app) => open(app, 'Built-in world', null);

/** @param {App} app @param {File | undefined} file */
async function openFile(app, file) {
  if (!file || !mayLeave(app)) return;
  try {
    if (file.size > MOST_FILE_BYTES) throw new RangeError(`this page reads up to ${MOST_FILE_BYTES / 2 ** 20} MiB`);
    open(app, file.name, new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    notify(`Cannot open ${file.name}: ${causeOf(error)}`, 'bad');
  }
}

/** @param {App} app @param {import('./engine.js').Format} format */
function download(app, format) {
  app.attempt('Cannot download', () => {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(app.engine.save(format));
    link.download = `${stem}.${format}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
    app.hasEdits = false;
    showNotes(app, `Downloaded ${link.download}, with these notes:`);
  });
}

/** @param {App} app */
function acceptDrops(app) {
  /** @param {DragEvent} event @param {boolean} isOver */
  const follow = (event, isOver) => {
    event.preventDefault();
    document.body.classList.toggle('dropping', isOver && event.dataTransfer?.types.includes('Files') === true);
  };
  addEventListener('dragover', (event) => follow(event, true));
  addEventListener('dragleave', (event) => follow(event, event.relatedTarget !== null));
  addEventListener('drop', (event) => {
    follow(event, false);
    void openFile(app, event.dataTransfer?.files[0]);
  });
}

/** @param {App} app */
export function connectFiles(app) {
  // It has no `accept`, as phones would then grey out these files, whose endings they do not know.
  const chooser = find('#chooser', HTMLInputElement);
  element('#open').addEventListener('click', () => chooser.click());
  chooser.addEventListener('change', () => {
    void openFile(app, chooser.files?.[0]);
    chooser.value = ''; // So that the same file can be chosen again.
  });
  element('#open-builtin').addEventListener('click', () => mayLeave(app) && openBuiltIn(app));
  for (const format of FORMATS)
    element(`[data-format=${format}]`).addEventListener('click', () => download(app, format));
  app.addEventListener('change', () => {
    find('[data-format=vox]', HTMLButtonElement).disabled = app.engine.report().isEndless === 1;
  });
  addEventListener('beforeunload', (event) => app.hasEdits && event.preventDefault());
  acceptDrops(app);
}
