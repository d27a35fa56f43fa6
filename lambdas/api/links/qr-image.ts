import { correction, generate } from 'lean-qr';
import { toPngBuffer } from 'lean-qr/extras/node_export';
import { toSvgSource } from 'lean-qr/extras/svg';

/** Scanners need this many blank modules around the code. */
const QUIET_ZONE = 4;

/** The least width of a PNG in pixels: enough to print 8 cm wide at 300 dpi. */
const PNG_WIDTH = 1000;

/** Level M survives a scuffed print. The library takes a higher one where that fits in the same size. */
const encode = (text: string) => generate(text, { minCorrectionLevel: correction.M });

/** The background is white, not clear, so that the code also scans on a dark page. */
export function qrSvg(text: string): string {
  return toSvgSource(encode(text), { on: '#000', off: '#fff', pad: QUIET_ZONE, scale: 8 });
}

export function qrPng(text: string): Buffer {
  const code = encode(text);
  const scale = Math.ceil(PNG_WIDTH / (code.size + 2 * QUIET_ZONE));
  return Buffer.from(toPngBuffer(code, { on: [0, 0, 0], off: [255, 255, 255], pad: QUIET_ZONE, scale }));
}
