import { passed } from '../../../src/core/task/outcome.ts';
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
    /ask in `question` for its content.*Image shot.png\nA terminal.*gone.png: GitHub does not.*page.png: It is not a PNG/s,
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

test('a model that comes to no result is tried again, and on the last try each image is named', async () => {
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
