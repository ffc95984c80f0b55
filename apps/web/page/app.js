// The running page: its mode, its canvases, and a frame loop that stops whenever there is nothing to do.
import { showCounters } from './counters.js';
import { element, find, setSize, showImage } from './dom.js';
import { Refusal } from './engine.js';
import { causeOf, halt, notify } from './notices.js';

/** @typedef {import('./engine.js').Mode} Mode */

/** Of the WebGL canvas. A phone's full density would cost much and show little. */
const MOST_DENSITY = 2;
const MOST_PIXELS = 3840 * 2160;
const FIRST_FRAME_SECONDS = 1 / 60;

/** It sends `change` when the mode, the block or the scene has changed. */
export class App extends EventTarget {
  /** @type {Mode} */
  mode = 'orbit';
  block = 0;
  hasEdits = false;
  stage = element('#stage');
  /** @type {(seconds: number) => boolean} Passes on what is held down, and tells whether anything is. */
  applyInput = () => false;

  #picture = find('#picture', HTMLCanvasElement);
  #meshes = find('#meshes', HTMLCanvasElement);
  /** @type {WebGL2RenderingContext | null} */
  #context = null;
  #isFrameDue = false;
  /** @type {number | null} Null after a rest. */
  #lastFrameMs = null;

  /** @param {import('./engine.js').Engine} engine */
  constructor(engine) {
    super();
    this.engine = engine;
    this.#resize();
    this.#meshes.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // Or the browser would never restore it.
      if (this.mode !== 'walk') return;
      this.setMode('orbit');
      notify('The browser took the WebGL context away, so walking has stopped. Your scene is safe.', 'bad');
    });
    this.#meshes.addEventListener('webglcontextrestored', () => notify('WebGL is back: you can walk again.', 'brief'));
    new ResizeObserver(() => {
      this.#resize();
      this.wake();
    }).observe(this.stage);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.stage;
    const density = Math.min(devicePixelRatio, MOST_DENSITY, Math.sqrt(MOST_PIXELS / (width * height)));
    this.engine.resize(width, height, density);
    setSize(this.#meshes, Math.round(width * density), Math.round(height * density));
  }

  /**
   * Runs calls on the engine, shows why if they fail, and tells whether they worked.
   * @param {string} failure What could not be done.
   * @param {() => void} calls
   * @param {'brief' | 'bad'} kind
   */
  attempt(failure, calls, kind = 'bad') {
    try {
      calls();
      return true;
    } catch (error) {
      if (error instanceof Refusal) notify(`${failure}: ${causeOf(error)}`, kind);
      else halt(`Karst has stopped: ${causeOf(error)} Reload the page to start again.`);
      return false;
    }
  }

  /** Asks for a frame. */
  wake() {
    if (this.#isFrameDue || document.body.dataset.state === 'failed') return;
    this.#isFrameDue = true;
    if (document.body.dataset.state === 'idle') document.body.dataset.state = 'busy';
    requestAnimationFrame((ms) => this.#frame(ms));
  }

  /** @param {number} ms */
  #frame(ms) {
    const seconds = this.#lastFrameMs === null ? FIRST_FRAME_SECONDS : (ms - this.#lastFrameMs) / 1000;
    this.#isFrameDue = false;
    let isBusy = false;
    this.attempt('Cannot go on with this view', () => {
      const isHeld = this.applyInput(seconds);
      const picture = this.engine.frame(seconds);
      if (picture) showImage(this.#picture, picture);
      showCounters(this.engine.report(), this.mode);
      isBusy = isHeld || this.engine.isBusy();
    });
    if (document.body.dataset.state !== 'failed') document.body.dataset.state = isBusy ? 'busy' : 'idle';
    this.#lastFrameMs = isBusy ? ms : null;
    if (isBusy) this.wake();
  }

  #changed() {
    if (this.mode !== 'walk') document.exitPointerLock?.();
    this.dispatchEvent(new Event('change'));
    this.wake();
  }

  /** Only walking needs WebGL, so the rest works without it. */
  #requireContext() {
    if (!this.#context) {
      // Only a real GPU is asked to smooth edges.
      this.#context = this.#meshes.getContext('webgl2', { alpha: false, failIfMajorPerformanceCaveat: true })
        ?? this.#meshes.getContext('webgl2', { alpha: false, antialias: false });
      if (!this.#context) throw new Refusal('this browser has no WebGL 2. Orbit and Map work without it');
      this.engine.useContext(this.#context);
    }
    if (this.#context.isContextLost()) throw new Refusal('the browser has not given the WebGL context back yet');
  }

  /** @param {Mode} mode */
  setMode(mode) {
    this.attempt(`Cannot ${mode === 'map' ? 'show the map' : mode}`, () => {
      if (mode === 'walk') this.#requireContext();
      this.engine.setMode(mode);
      this.mode = mode;
      this.#changed();
    });
  }

  /** @param {number} block */
  chooseBlock(block) {
    this.block = block;
    this.dispatchEvent(new Event('change'));
  }

  /** @param {import('./engine.js').Action} action */
  act(action) {
    if (this.attempt(`Cannot ${action}`, () => this.engine.act(action, this.block), 'brief')) this.hasEdits = true;
    this.wake();
  }

  /**
   * @param {string} name
   * @param {Uint8Array | null} bytes Null is the built-in world.
   */
  open(name, bytes) {
    return this.attempt(`Cannot open ${name}`, () => {
      this.engine.open(bytes);
      this.mode = 'orbit';
      this.hasEdits = false;
      this.#changed();
    });
  }
}
