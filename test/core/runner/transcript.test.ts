import { recordedModel, TranscriptWriter } from '../../../src/core/runner/transcript.ts';

const KEY = 'the-operators-own-key';
const USAGE = { inputTokens: 1, cachedTokens: 0, outputTokens: 1, usd: null };

function writerWith(add) {
  const warnings = [];
  const log = { warn: (_, message) => warnings.push(message) };
  const deps = { keepsTranscripts: true, store: { transcripts: { add } }, secrets: [KEY], log };
  return { transcript: new TranscriptWriter('task', deps), warnings };
}

test('a secret is masked before a long text loses its middle', async () => {
  const stored = [];
  const { transcript } = writerWith(async (_, entries) => stored.push(...entries));
  transcript.note('verify', { type: 'command', line: `echo ${KEY}`, output: KEY.repeat(50_000) });
  await transcript.idle();

  const [{ entry }] = stored;
  expect(entry.line).toBe('echo [redacted]');
  expect(entry.output.length).toBeLessThanOrEqual(200_000);
  expect(entry.output).not.toMatch(/operators|own-key/);
});

test('an entry that cannot be stored is only logged', async () => {
  const { transcript, warnings } = writerWith(() => Promise.reject(new Error('disk full')));
  transcript.note('code', { type: 'began' });
  await transcript.idle();
  expect(warnings).toEqual(['Part of a transcript was not stored']);
});

test('history is recorded once, and a repeated message each time that it is sent', async () => {
  const turn = { role: 'assistant', text: 'Hm.', calls: [], native: 'thoughts' };
  const inner = { name: 'm', complete: async () => ({ ok: true, turn, usage: USAGE }) };
  const noted = [];
  const model = recordedModel(
    inner,
    (entry) => noted.push(entry),
    () => {},
  );
  const again = { role: 'user', text: 'Go on.' };
  for (const messages of [[again], [again, turn, again]]) await model.complete({ messages, tools: [] });

  const told = noted.map((entry) => entry.messages?.map(({ text }) => text) ?? entry.text);
  expect(told).toEqual([['Go on.'], 'Hm.', ['Go on.'], 'Hm.']);
});
