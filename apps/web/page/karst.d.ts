// The types of karst.js, which Emscripten makes. ../web.h says what the calls do.

/** The address of a C string, or 0 for none. */
type Text = number;

export interface Core {
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array<ArrayBuffer>;
  UTF8ToString(text: Text): string;
  GL: {
    registerContext(context: WebGL2RenderingContext, attributes: object): number;
    makeContextCurrent(handle: number): boolean;
  };
  _malloc(size: number): number;
  _free(memory: number): void;

  _web_start(): Text;
  _web_resize(width: number, height: number, density: number): void;
  _web_open(bytes: number, size: number): Text;
  _web_save(format: number, file: number): Text;
  _web_notes(): Text;
  _web_set_mode(mode: number): Text;
  _web_drag(right: number, down: number): void;
  _web_pan(right: number, down: number): void;
  _web_zoom(factor: number): void;
  _web_steer(ahead: number, right: number, runs: boolean, jumps: boolean): void;
  _web_block_name(block: number): Text;
  _web_block_icon(block: number): number;
  _web_act(action: number, block: number): Text;
  _web_frame(seconds: number): Text;
  _web_is_busy(): number;
  _web_picture(): number;
  _web_report(): Text;
}

export default function load(): Promise<Core>;
