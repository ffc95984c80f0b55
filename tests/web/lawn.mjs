// The test's own .vox writer and reader, and its scene: a green lawn on blue rock.

export const SIDE = 24;
export const DEPTH = 4;
export const VOXELS = SIDE * SIDE * DEPTH;

/** @param {number[]} values */
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** @param {string} name @param {Buffer} content @param {Buffer} children */
const chunk = (name, content, children = Buffer.alloc(0)) =>
  Buffer.concat([Buffer.from(name), words(content.length, children.length), content, children]);

export function lawn() {
  const cells = Array.from({ length: VOXELS }, (_, i) => {
    const height = Math.floor(i / SIDE / SIDE);
    return [i % SIDE, Math.floor(i / SIDE) % SIDE, height, height === DEPTH - 1 ? 1 : 2];
  });
  const palette = Buffer.alloc(1024, 255);
  palette.set([60, 170, 60, 255, 30, 30, 220, 255]);
  const parts = [
    chunk('SIZE', words(SIDE, SIDE, DEPTH)),
    chunk('XYZI', Buffer.concat([words(VOXELS), Buffer.from(cells.flat())])),
    chunk('RGBA', palette),
  ];
  return Buffer.concat([Buffer.from('VOX '), words(150), chunk('MAIN', Buffer.alloc(0), Buffer.concat(parts))]);
}

/** @param {Buffer} vox */
export function countVoxels(vox) {
  let count = 0;
  for (let at = 8; at < vox.length; at += 12 + vox.readUInt32LE(at + 4)) {
    if (vox.toString('latin1', at, at + 4) === 'XYZI') count += vox.readUInt32LE(at + 12);
  }
  return count;
}

/** @param {number[]} color */
export const isGrass = ([red, green, blue]) => green > 1.3 * red && green > 1.3 * blue;
/** @param {number[]} color */
export const isRock = ([red, green, blue]) => blue > 2.5 * red && blue > 2.5 * green;
/** @param {number[]} color */
export const isBrick = ([red, green, blue]) => red > 1.25 * green && red > 1.25 * blue;
