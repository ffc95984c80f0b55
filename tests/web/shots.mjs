// Saves screenshots of the built-in world in each mode, on a desktop and on a phone held both ways.
// Usage: node shots.mjs PAGE_FOLDER OUTPUT_FOLDER
import { join } from 'node:path';

import { launch, serve } from './browser.mjs';
import { Visit } from './visit.mjs';

const PHONE = { width: 390, height: 780 };
const [folder, output] = process.argv.slice(2);
const [address, browser] = await Promise.all([serve(folder), launch()]);

/** @param {Visit} visit @param {string} name */
const shoot = (visit, name) => visit.page.screenshot({ path: join(output, `${name}.png`) });

/** @param {Visit} visit @param {string} name */
async function shootModes(visit, name) {
  await visit.counterShows('Jobs waiting', /^0$/);
  await visit.counterShows('Refined', /^(6[6-9]|[7-9]\d|100)%/); // The last third only smooths edges.
  await shoot(visit, `${name}-orbit`);
  for (const mode of ['Map', 'Walk']) {
    await visit.button(mode).click();
    await visit.rest();
    await shoot(visit, `${name}-${mode.toLowerCase()}`);
  }
}

const desktop = await Visit.start(browser, address, { viewport: { width: 1200, height: 680 } });
await shootModes(desktop, 'desktop');
await desktop.end();

const phone = await Visit.start(browser, address, { viewport: PHONE, hasTouch: true, isMobile: true });
await shootModes(phone, 'portrait');
await phone.button('Help').tap();
await shoot(phone, 'portrait-help');
await phone.page.keyboard.press('Escape');
await phone.page.setViewportSize({ width: PHONE.height, height: PHONE.width });
await phone.page.getByText('Counters').tap();
await phone.choose('notes.txt', Buffer.from('Not voxels.'));
await phone.noticeShows('Cannot open');
await phone.rest();
await shoot(phone, 'landscape-walk');
await phone.end();
await browser.close();
