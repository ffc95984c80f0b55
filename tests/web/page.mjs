// Uses the web page as a person would, in headless Chromium. `make test-web` runs it.
// Usage: node page.mjs PAGE_FOLDER [NATIVE_KARST]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { launch, serve } from './browser.mjs';
import { countVoxels, DEPTH, isBrick, isGrass, isRock, lawn, VOXELS } from './lawn.mjs';
import { Visit } from './visit.mjs';

const DESK = { viewport: { width: 660, height: 400 } };
const PHONE = { viewport: { width: 340, height: 600 }, hasTouch: true, isMobile: true };

const [folder, native] = process.argv.slice(2);
const [address, browser] = await Promise.all([serve(folder), launch()]);
const scratch = mkdtempSync(join(tmpdir(), 'karst-web-'));
console.log(native ? `Downloads are judged by ${native}.` : 'With no native karst, downloads are only reopened.');
after(async () => {
  rmSync(scratch, { recursive: true });
  await browser.close();
});

/**
 * Has the native program list a .karst file's voxels, a line each.
 * @param {Buffer} bytes
 * @param {string[]} options
 */
function listNatively(bytes, ...options) {
  const [input, output] = [join(scratch, 'in.karst'), join(scratch, 'out.csv')];
  writeFileSync(input, bytes);
  execFileSync(native, ['convert', input, output, ...options], { stdio: 'pipe' });
  return readFileSync(output, 'utf8').trim().split(/\r?\n/).slice(1);
}

/** @param {string[]} lines @param {string} block */
const countOf = (lines, block) => lines.filter((line) => line.endsWith(`,${block}`)).length;

/** @param {import('playwright-core').BrowserContextOptions} device @param {() => void} [prepare] */
async function visitLawn(device, prepare) {
  const visit = await Visit.start(browser, address, device, prepare);
  await visit.open('lawn.vox', lawn());
  return visit;
}

/** @param {Visit} visit @param {string} key */
async function press(visit, key) {
  await visit.page.keyboard.press(key);
  await visit.rest();
}

test('it opens on the built-in world, which streams in and is downloaded with its edits', async () => {
  const visit = await Visit.start(browser, address, DESK);
  await visit.counterShows('Jobs waiting', /^0$/);
  assert.ok((await visit.count('Chunks loaded')) > 100);
  assert.ok(new Set((await visit.pixels()).map(String)).size > 300, 'the picture has many colours');

  await visit.button('bricks').click();
  await visit.button('Build').click();
  await visit.counterShows('Voxels built', /[1-9]/);
  const built = await visit.count('Voxels built');
  const { name, bytes } = await visit.download('karst');
  assert.equal(name, 'world.karst');
  assert.ok(await visit.page.isDisabled('[data-format=vox]'));
  if (native) assert.equal(countOf(listNatively(bytes, '--box', '-945,40,-1370:-885,90,-1310'), 'bricks'), built);
  await visit.open(name, bytes);
  await visit.counterShows('Chunks loaded', /[1-9]/);
  await visit.end();
});

test('by keys and mouse: orbit, walk, dig, build, drop, map and download', async () => {
  const visit = await visitLawn(DESK);
  const { page } = visit;
  await visit.rest();
  assert.equal(await visit.counter('Refined'), '100%');
  assert.ok((await visit.shareOf(isGrass)) > 0.5);
  const [frames, eye] = [await visit.count('Frames'), await visit.counter('Position')];
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.equal(await visit.count('Frames'), frames, 'a page at rest draws nothing');
  await page.mouse.move(300, 200);
  await page.mouse.down();
  await page.mouse.move(370, 200);
  await page.mouse.up();
  await visit.counterShows('Position', new RegExp(`^(?!${eye}$)`));

  await press(visit, 'p');
  assert.match(await visit.counter('Position'), new RegExp(`, ${DEPTH}, `));
  const remeshed = await visit.count('Remeshed');
  await press(visit, 'q');
  assert.equal(await visit.count('Voxels dug'), 1);
  assert.ok((await visit.count('Remeshed')) > remeshed);

  await page.keyboard.press('2');
  assert.equal(await visit.shareOf(isBrick), 0);
  await press(visit, 'e');
  assert.equal(await visit.count('Voxels built'), 1);
  const brickShare = await visit.shareOf(isBrick);
  assert.ok(brickShare > 0.01, 'bricks have filled the hole');
  await page.keyboard.press('r');
  await visit.counterShows('Dropped block', /falling|landed/);
  await visit.rest();
  assert.equal(await visit.counter('Dropped block'), `landed, y ${DEPTH}.0`);
  assert.ok((await visit.shareOf(isBrick)) > brickShare + 0.1, 'the dropped block shows');

  await press(visit, 'm');
  assert.ok((await visit.count('Columns mapped')) > 0);
  assert.ok((await visit.shareOf(isGrass)) > 0.8);

  const { name, bytes } = await visit.download('karst');
  assert.equal(name, 'lawn.karst');
  if (native) {
    const lines = listNatively(bytes);
    assert.deepEqual([lines.length, countOf(lines, 'bricks')], [VOXELS + 1, 2]);
  }
  await visit.open(name, bytes);
  assert.equal(countVoxels((await visit.download('vox')).bytes), VOXELS + 1);
  await visit.end();
});

test('by touch: orbit, pinch, walk, look, dig and drop', async () => {
  const visit = await visitLawn(PHONE);
  const [left, right] = [{ x: 140, y: 280 }, { x: 200, y: 280 }];
  const height = async () => Number((await visit.counter('Position')).split(',')[1]);
  await visit.counterShows('Refined', /[1-9]/);
  const [first, firstHeight] = [await visit.counter('Position'), await height()];
  await visit.swipe([left, right], [{ ...left, x: 110 }, { ...right, x: 230 }]);
  await visit.counterShows('Position', new RegExp(`^(?!${first}$)`));

  await visit.button('Map').tap();
  await visit.rest();
  assert.ok((await height()) < 0.7 * firstHeight, 'spreading two fingers comes closer');
  await visit.button('Walk').tap();
  await visit.rest();
  const start = await visit.counter('Position');
  const stick = await visit.middleOf(visit.page.locator('#stick'));
  await visit.touch('touchStart', stick);
  await visit.touch('touchMove', { ...stick, y: stick.y - 10 });
  await visit.counterShows('Position', new RegExp(`^(?!${start}$)`));
  await visit.touch('touchEnd');
  await visit.rest();

  // Straight down, a dig lays the rock bare.
  await visit.swipe([left], [{ ...left, y: left.y + 200 }]);
  await visit.rest();
  assert.equal(await visit.shareOf(isRock), 0);
  await visit.button('Dig').tap();
  await visit.rest();
  assert.equal(await visit.count('Voxels dug'), 1);
  assert.ok((await visit.shareOf(isRock)) > 0.1);

  await visit.swipe([left], [{ ...left, y: left.y - 175 }]);
  await visit.button('bricks').tap();
  await visit.button('Drop').tap();
  await visit.counterShows('Dropped block', /landed/);
  await visit.rest();
  assert.ok((await visit.shareOf(isBrick)) > 0.05);
  await visit.end();
});

test('names stay text, and a file that cannot be opened leaves the scene as it was', async () => {
  const visit = await visitLawn(DESK);
  const { page } = visit;
  const name = '<img src=x onerror=alert(1)>%s&amp;.vox';
  const dataTransfer = await page.evaluateHandle(({ bytes, called }) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], called));
    return transfer;
  }, { bytes: [...lawn()], called: name });
  await page.dispatchEvent('#stage', 'drop', { dataTransfer });
  await page.getByText(name, { exact: true }).waitFor();
  await visit.button('Dig').click();
  const before = (await visit.download('karst')).bytes;

  const flipped = Buffer.from(before);
  flipped[flipped.length >> 1] ^= 0xff;
  const damaged = { cut: lawn().subarray(0, 500), flipped, text: Buffer.from('hello'), empty: Buffer.alloc(0) };
  for (const [kind, bytes] of Object.entries(damaged)) {
    await visit.choose(`<b>${kind}<b>.vox`, bytes);
    await visit.noticeShows(new RegExp(`^Cannot open <b>${kind}<b>.vox: .{10}`));
  }
  assert.equal(await visit.text('#scene-name'), name);
  assert.equal(await page.locator('#scene-name *, #notice-text *').count(), 0);
  assert.equal(countVoxels((await visit.download('vox')).bytes), VOXELS - (await visit.count('Voxels dug')));
  await visit.end();
});

test('a lost context and a lack of memory are explained, and the scene outlives both', async () => {
  const visit = await visitLawn(DESK);
  const { page } = visit;
  await press(visit, 'p');
  const losing = await page.evaluateHandle(() =>
    document.querySelectorAll('canvas')[1].getContext('webgl2')?.getExtension('WEBGL_lose_context'));
  await losing.evaluate((extension) => extension?.loseContext());
  await visit.noticeShows('took the WebGL context away');
  await losing.evaluate((extension) => extension?.restoreContext());
  await visit.noticeShows('WebGL is back');

  await page.evaluate(() => {
    WebAssembly.Memory.prototype.grow = () => {
      throw new RangeError('Refused by the test');
    };
  });
  await page.evaluate((size) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(size)], 'large.vox'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, 100e6);
  await visit.noticeShows('Cannot open large.vox: the browser has run out of memory.');
  await visit.button('Dismiss').click();
  await press(visit, 'p');
  assert.equal(await page.getAttribute('body', 'data-mode'), 'walk');
  assert.ok((await visit.shareOf(isGrass)) > 0.5);
  await visit.end();
});

test('a browser without WebGL 2 or SIMD is told so', async () => {
  const plain = await visitLawn(DESK, () => {
    const { getContext } = HTMLCanvasElement.prototype;
    Object.assign(HTMLCanvasElement.prototype, {
      /** @this {HTMLCanvasElement} @param {string} kind */
      getContext(kind) {
        return kind === 'webgl2' ? null : getContext.call(this, kind);
      },
    });
  });
  await plain.button('Walk').click();
  await plain.noticeShows('no WebGL 2');
  assert.equal(await plain.button('Orbit').getAttribute('aria-pressed'), 'true');
  await plain.end();

  const old = await Visit.start(browser, address, DESK, () => {
    WebAssembly.validate = () => false;
  });
  assert.match(await old.page.getByRole('status').innerText(), /lacks WebAssembly with SIMD/);
  await old.end();
});
