import fc from 'fast-check';
import { MAX_IMAGE_BYTES } from '../../../src/core/task/attachment.ts';
import { checkImage } from '../../../src/features/vision/stage.ts';
import { png } from '../../support/fixtures/images.ts';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const HEADERS = {
  png: png(),
  jpeg: hex('ffd8 ffc0 000b 08 0008 0008 01 011100'),
  gif: hex('474946383961 0800 0800 000000'),
  webp: hex('52494646 16000000 57454250 56503858 0a000000 00000000 070000 070000'),
};

test.each(Object.entries(HEADERS))('a %s is known by its content', async (type, bytes) => {
  expect(await checkImage(bytes)).toEqual({ image: { mediaType: `image/${type}`, base64: bytes.toString('base64') } });
});

test.each([
  ['nothing', 'not-image', Buffer.alloc(0)],
  ['an SVG', 'not-image', Buffer.from('<svg width="8" height="8"/>')],
  ['a PNG cut short', 'not-image', png().subarray(0, 18)],
  ['a PNG with no pixels', 'not-image', png(0, 8)],
  ['a long strip', 'too-many-pixels', png(8, 8001)],
  ['a small file of many pixels', 'too-many-pixels', png(5001, 5000)],
  ['a large file', 'too-large', Buffer.concat([png()], MAX_IMAGE_BYTES + 1)],
])('%s is: %s', async (_, cause, bytes) => {
  expect(await checkImage(bytes)).toEqual({ unread: { cause } });
});

test('a damaged header gets an answer, never an exception', async () => {
  const starts = [...Object.values(HEADERS), hex('00000010 66747970 61766966 00000000')];
  const damaged = fc.tuple(fc.constantFrom(...starts), fc.nat(30), fc.uint8Array({ maxLength: 40 }));
  const isAnswered = async ([start, cut, rest]) =>
    Object.keys(await checkImage(Buffer.concat([start.subarray(0, cut), rest]))).length === 1;
  await fc.assert(fc.asyncProperty(damaged, isAnswered), { seed: 8, numRuns: 300 });
});
