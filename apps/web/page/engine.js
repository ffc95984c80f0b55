// The WebAssembly module behind JavaScript's own types: a call that fails throws a Refusal.

/** These are in the order of the enums in web.h. */
export const MODES = /** @type {const} */ (['orbit', 'walk', 'map']);
export const ACTIONS = /** @type {const} */ (['dig', 'build', 'drop']);
export const FORMATS = /** @type {const} */ (['karst', 'vox']);

/** @typedef {typeof MODES[number]} Mode */
/** @typedef {typeof ACTIONS[number]} Action */
/** @typedef {typeof FORMATS[number]} Format */
/** @typedef {Record<string, number>} Report The counters of report.c. */

/** A failure after which the scene is still whole. Its message is a clause, to follow a colon. */
export class Refusal extends Error {}

/** The smallest module that needs SIMD: it has one type, of a function that takes a v128. */
const SIMD_PROBE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0);

export class Engine {
  #core;

  /** @param {import('./karst.js').Core} core */
  constructor(core) {
    this.#core = core;
    this.#check(core._web_start());
  }

  static async load() {
    if (typeof WebAssembly !== 'object' || !WebAssembly.validate(SIMD_PROBE))
      throw new Refusal('this browser lacks WebAssembly with SIMD. Chrome 91, Firefox 89 and Safari 16.4 have it');
    const { default: load } = await import('./karst.js');
    return new Engine(await load());
  }

  /** @param {number} problem */
  #check(problem) {
    if (problem) throw new Refusal(this.#core.UTF8ToString(problem));
  }

  /**
   * Lends memory to a function.
   * @template T
   * @param {number} size
   * @param {(address: number) => T} use
   */
  #withMemory(size, use) {
    const address = this.#core._malloc(Math.max(size, 1));
    if (!address) throw new Refusal('out of memory');
    try {
      return use(address);
    } finally {
      this.#core._free(address);
    }
  }

  /**
   * A view of a web_image, which lasts until the next call.
   * @param {number} address
   */
  #image(address) {
    if (!address) return null;
    const [pixels, width, height] = this.#core.HEAPU32.subarray(address / 4, address / 4 + 3);
    return new ImageData(new Uint8ClampedArray(this.#core.HEAPU8.buffer, pixels, width * height * 4), width, height);
  }

  /** @param {WebGL2RenderingContext} context */
  useContext(context) {
    const { GL } = this.#core;
    GL.makeContextCurrent(GL.registerContext(context, { majorVersion: 2, enableExtensionsByDefault: false }));
  }

  /** @param {number} width @param {number} height @param {number} density */
  resize(width, height, density) {
    this.#core._web_resize(width, height, density);
  }

  /** @param {Uint8Array | null} bytes Null is the built-in world. */
  open(bytes) {
    if (!bytes) return this.#check(this.#core._web_open(0, 0));
    return this.#withMemory(bytes.length, (address) => {
      this.#core.HEAPU8.set(bytes, address);
      this.#check(this.#core._web_open(address, bytes.length));
    });
  }

  /** @param {Format} format */
  save(format) {
    return this.#withMemory(8, (file) => {
      this.#check(this.#core._web_save(FORMATS.indexOf(format), file));
      const [bytes, size] = this.#core.HEAPU32.subarray(file / 4, file / 4 + 2);
      try {
        return new Blob([this.#core.HEAPU8.subarray(bytes, bytes + size)], { type: 'application/octet-stream' });
      } finally {
        this.#core._free(bytes);
      }
    });
  }

  notes() {
    return this.#core.UTF8ToString(this.#core._web_notes());
  }

  /** @param {Mode} mode */
  setMode(mode) {
    this.#check(this.#core._web_set_mode(MODES.indexOf(mode)));
  }

  /** @param {number} right @param {number} down */
  drag(right, down) {
    this.#core._web_drag(right, down);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.#core._web_pan(right, down);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#core._web_zoom(factor);
  }

  /** @param {number} ahead @param {number} right @param {boolean} runs @param {boolean} jumps */
  steer(ahead, right, runs, jumps) {
    this.#core._web_steer(ahead, right, runs, jumps);
  }

  *blocks() {
    for (let block = 0, name; (name = this.#core._web_block_name(block)); block++)
      yield { name: this.#core.UTF8ToString(name), icon: this.#image(this.#core._web_block_icon(block)) };
  }

  /** @param {Action} action @param {number} block */
  act(action, block) {
    this.#check(this.#core._web_act(ACTIONS.indexOf(action), block));
  }

  /**
   * Gives the picture, if the frame finished one.
   * @param {number} seconds
   */
  frame(seconds) {
    this.#check(this.#core._web_frame(seconds));
    return this.#image(this.#core._web_picture());
  }

  isBusy() {
    return this.#core._web_is_busy() !== 0;
  }

  /** @returns {Report} */
  report() {
    return JSON.parse(this.#core.UTF8ToString(this.#core._web_report()));
  }
}
