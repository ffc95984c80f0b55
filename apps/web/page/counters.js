// Shows the module's report: the counters that suit the mode, and the marker on the map.
import { element, setText } from './dom.js';

/** @typedef {import('./engine.js').Report} Report */
/** @typedef {import('./engine.js').Mode} Mode */

const formatter = new Intl.NumberFormat('en');
/** @param {number} value */
const count = (value) => formatter.format(value);
/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** @type {Record<string, (report: Report, mode: Mode) => string | number | false>} Any but a string hides its row. */
const ROWS = {
  'Position': (now) => [now.x, now.y, now.z].map((value) => Math.floor(value + 0.01)).join(', '),
  'Frames': (now) => count(now.frames),
  'Refined': (now, mode) => mode === 'orbit' && `${Math.floor(now.refined * 100)}%`,
  'Chunks loaded': (now) => now.isEndless && count(now.loaded),
  'Chunks evicted': (now) => now.isEndless && count(now.evicted),
  'Jobs waiting': (now) => now.isEndless && count(now.waiting),
  'Streamed': (now) => now.isEndless && megabytes(now.streamedBytes),
  'Ground cache': (now) => now.isEndless && megabytes(now.cacheBytes),
  'Meshes cached': (now, mode) => mode === 'walk' && count(now.sections),
  'Meshes drawn': (now, mode) => mode === 'walk' && count(now.drawn),
  'Remeshed': (now, mode) => mode === 'walk' && count(now.remeshed),
  'To remesh': (now, mode) => mode === 'walk' && count(now.pending),
  'Triangles': (now, mode) => mode === 'walk' && count(now.triangles),
  'Columns mapped': (now, mode) => mode === 'map' && count(now.surveyed),
  'Voxels dug': (now) => count(now.dug),
  'Voxels built': (now) => count(now.built),
  'Dropped block': (now) =>
    now.hasBlock && `${now.hasLanded ? 'landed' : 'falling'}, y ${(Math.round(now.blockHeight * 10) / 10).toFixed(1)}`,
};

const rows = Object.entries(ROWS).map(([label, read]) => {
  const row = element('#counters dl').appendChild(document.createElement('div'));
  row.appendChild(document.createElement('dt')).textContent = label;
  return { row, value: row.appendChild(document.createElement('dd')), read };
});
const marker = element('#marker');

/** @param {Report} report @param {Mode} mode */
export function showCounters(report, mode) {
  for (const { row, value, read } of rows) {
    const text = read(report, mode);
    row.hidden = typeof text !== 'string';
    setText(value, typeof text === 'string' ? text : '');
  }
  if (mode !== 'map') return;
  // Beyond the picture, the marker stays at its edge.
  const x = `clamp(14px - 50vw, ${report.markerX}px, 50vw - 14px)`;
  const y = `clamp(14px - 50dvh, ${report.markerY}px, 50dvh - 14px)`;
  marker.style.transform = `translate(${x}, ${y}) rotate(${report.heading}deg)`;
}
