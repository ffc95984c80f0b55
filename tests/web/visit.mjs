// One visit to the page, which does what a user can do and reads what a user can see.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';

/** @typedef {{x: number, y: number}} Point */

/** Every wait is on a condition, so only a failure takes this long. */
const PATIENCE_MS = 240_000;

export class Visit {
  /** @type {string[]} Errors and warnings in the console, and requests to other hosts. */
  complaints = [];

  /** @param {import('playwright-core').Page} page @param {import('playwright-core').CDPSession} devtools */
  constructor(page, devtools) {
    this.page = page;
    this.devtools = devtools;
  }

  /**
   * @param {import('playwright-core').Browser} browser
   * @param {string} address
   * @param {import('playwright-core').BrowserContextOptions} device
   * @param {() => void} [prepare] Runs in the page before its scripts.
   */
  static async start(browser, address, device, prepare) {
    const page = await browser.newPage(device);
    const visit = new Visit(page, await page.context().newCDPSession(page));
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => visit.complaints.push(error.message));
    page.on('console', (line) => {
      if (line.type() === 'error' || line.text().includes('INVALID_')) visit.complaints.push(line.text());
    });
    page.on('request', (request) => request.url().includes(address) || visit.complaints.push(request.url()));
    page.on('dialog', (dialog) => dialog.accept());
    if (prepare) await page.addInitScript(prepare);
    await page.goto(address);
    await page.locator('body:not([data-state=starting])').waitFor();
    return visit;
  }

  async end() {
    await this.page.close();
    assert.deepEqual(this.complaints, []);
  }

  /** Waits until the page has stopped asking for frames. */
  async rest() {
    await this.page.locator('body:not([data-state=busy])').waitFor();
    assert.equal(await this.page.getAttribute('body', 'data-state'), 'idle', await this.text('#curtain-text'));
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.page.textContent(selector)) ?? '';
  }

  /** @param {string} label */
  counter(label) {
    return this.text(`dt:text-is("${label}") + dd`);
  }

  /** @param {string} label */
  async count(label) {
    return Number.parseFloat((await this.counter(label)).replaceAll(',', ''));
  }

  /** @param {string} label @param {RegExp} pattern */
  async counterShows(label, pattern) {
    await this.page.locator(`dt:text-is("${label}") + dd`, { hasText: pattern }).waitFor({ state: 'attached' });
  }

  /** @param {string | RegExp} text */
  async noticeShows(text) {
    await this.page.getByRole('alert').filter({ hasText: text }).waitFor();
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** @param {string} name @param {Buffer} buffer */
  async choose(name, buffer) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button('Open').click()]);
    await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer });
  }

  /** @param {string} name @param {Buffer} buffer */
  async open(name, buffer) {
    await this.choose(name, buffer);
    await this.page.getByTitle(name, { exact: true }).waitFor({ state: 'attached' });
  }

  /** @param {'karst' | 'vox'} format */
  async download(format) {
    await this.button('Download').click();
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.page.click(`[data-format=${format}]`)]);
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  }

  /** @param {import('playwright-core').Locator} target */
  async middleOf(target) {
    const box = await target.boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /**
   * Goes through the browser's own input, as a screen's touches do.
   * @param {'touchStart' | 'touchMove' | 'touchEnd'} type
   * @param {Point[]} fingers
   */
  async touch(type, ...fingers) {
    const touchPoints = fingers.map((finger, id) => ({ ...finger, id }));
    await this.devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  }

  /** @param {Point[]} from @param {Point[]} to */
  async swipe(from, to) {
    await this.touch('touchStart', ...from);
    await this.touch('touchMove', ...to);
    await this.touch('touchEnd');
  }

  /** The red, green and blue of each pixel in the middle of the screen, between the controls. */
  async pixels() {
    const { width, height } = this.page.viewportSize() ?? assert.fail();
    const clip = { x: width / 2 - 60, y: height / 2 - 60, width: 120, height: 120 };
    const png = await this.page.screenshot({ clip });
    return this.page.evaluate(async (bytes) => {
      const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
      context?.drawImage(bitmap, 0, 0);
      const data = context?.getImageData(0, 0, bitmap.width, bitmap.height).data ?? new Uint8ClampedArray();
      return JSON.stringify(Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]));
    }, [...png]).then((json) => /** @type {number[][]} */ (JSON.parse(json)));
  }

  /**
   * The share of those pixels that pass a test.
   * @param {(color: number[]) => boolean} passes
   */
  async shareOf(passes) {
    const pixels = await this.pixels();
    return pixels.filter(passes).length / pixels.length;
  }
}
