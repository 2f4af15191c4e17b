import fc from 'fast-check';
import { MAX_IMAGE_BYTES } from '../../../src/core/task/attachment.ts';
import { passed } from '../../../src/core/task/outcome.ts';
import { checkImage } from '../../../src/features/vision/stage.ts';
import { unreadNotice } from '../../../src/messages/attachments.ts';
import { useBench } from '../../stages/bench.ts';
import { png } from '../../support/fixtures/images.ts';
import { cannotSee, outOfQuota } from '../../support/model/quirks.ts';
import { submit } from '../../support/model/steps.ts';

const setUp = useBench();
const IMAGE = { bytes: png() };
const SEEN = submit({ summary: 'A terminal: `RangeError in mean`.' });

/** Each attachment's address is its key, and the host gives its value. */
async function begin(downloads, state = {}) {
  const attachments = Object.keys(downloads).map((address) => ({ address, description: null, unread: null }));
  const fetched = [];
  const attachment = async (address) => {
    fetched.push(address);
    return passed(downloads[address]);
  };
  const task = await setUp({ state: { attachments, ...state }, host: { attachment } });
  const look = async () => {
    Object.assign(task.state, { attachments: (await task.run('vision')).output, done: { vision: { skipped: null } } });
    return task.state.attachments.map(({ description, unread }) => (description ? 'seen' : unread.cause));
  };
  return { ...task, fetched, look };
}

test('an image reaches the model, and later stages are told what it shows and what was not read', async () => {
  const { model, look, run } = await begin({
    'shot.png?jwt=signature': IMAGE,
    'gone.png': { unread: { cause: 'missing' } },
    'page.png': { bytes: Buffer.from('<html>') },
  });
  model.on('vision', SEEN);

  expect(await look()).toEqual(['seen', 'missing', 'not-image']);
  await run('triage');

  expect(JSON.stringify(model.requests[0].body)).toContain(`data:image/png;base64,${png().toString('base64')}`);
  expect(model.stages).toEqual(['vision', 'triage']);
  expect(model.prompts('triage')[0]).toMatch(
    /ask in `question` for its content.*Image shot.png\nA terminal.*gone.png: It does not exist.*page.png: It is not a PNG/s,
  );
});

test('past the limit nothing is fetched, and images on other hosts take no place', async () => {
  const images = Object.fromEntries([...'abcdefghi'].map((name) => [name, IMAGE]));
  const { look, fetched } = await begin({ badge: { unread: { cause: 'elsewhere' } }, ...images });

  expect(await look()).toEqual(['elsewhere', ...Array(8).fill('seen'), 'too-many']);
  expect(fetched).not.toContain('i');
});

test.each([
  ['refuses images', (model) => model.quirk(cannotSee())],
  ['drops them', (model) => model.on('vision', submit({ summary: '', no_image: true }))],
])('a model whose endpoint %s is named, and not asked again', async (_, blind) => {
  const { model, look, state } = await begin({ a: IMAGE, b: IMAGE });
  blind(model);

  expect(await look()).toEqual(['blind', 'blind']);
  expect(model.requests).toHaveLength(1);
  expect(unreadNotice(state)).toMatch(/`b`: The model `scripted-model` cannot see images.*AGENT_MODEL_VISION/);
});

test('a model that returns no result is tried again, and on the last try each image is named', async () => {
  const { model, look, run, state } = await begin({ a: IMAGE, b: IMAGE, c: IMAGE, d: { unread: { cause: 'file' } } });
  model.on('vision', submit({ summary: ' ' }));

  expect((await run('vision')).status).toBe('errored');
  state.errors = { vision: 1 };
  expect(await look()).toEqual(['undescribed', 'undescribed', 'undescribed', 'file']);
  expect(model.timesAsked('vision')).toBe(3);
});

test('a spent quota is left to the fallback model if there is one, and is named otherwise', async () => {
  const { model, look, run, state } = await begin({ a: IMAGE });
  model.quirk(outOfQuota(() => true));

  state.policy.hasFallback = true;
  expect(await run('vision')).toMatchObject({ status: 'errored', retry: 'fallback' });
  state.policy.hasFallback = false;
  expect(await look()).toEqual(['undescribed']);
  expect(unreadNotice(state)).toMatch(/`a`: It could not be described.*(quota|credit)/);
});

test('one image that fails does not cost the description of another', async () => {
  const { model, look } = await begin({ a: IMAGE, b: IMAGE });
  model.on('vision', SEEN).on('vision', submit({ summary: ' ' }));

  expect(await look()).toEqual(['seen', 'undescribed']);
});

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
