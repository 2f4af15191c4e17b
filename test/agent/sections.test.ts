import fc from 'fast-check';
import { z } from 'zod';
import { converse } from '../../src/agent/converse.ts';
import { estimateTokens } from '../../src/agent/model/tokens.ts';
import { render } from '../../src/agent/sections.ts';

const small = { contextWindow: () => 8000 };
const filled = (tag, fields = {}) => ({ tag, text: 'x'.repeat(2500), ...fields });
const lengthOf = (prompt, tag) => new RegExp(`<${tag}>\n(.*)\n</${tag}>`, 's').exec(prompt)?.[1].length ?? 0;

test('an invisible character is spelled out', () => {
  expect(render(small, [{ tag: 'files', text: 'a\u202eb' }])).toBe('<files>\na<U+202E>b\n</files>');
});

test('the least needed is cut first, and the task last', () => {
  const sections = [filled('issue', { need: 'vital' }), filled('files'), filled('advice', { need: 'spare' })];
  const states = (tokens) =>
    sections.map(({ tag }) => {
      const length = lengthOf(render(small, sections, tokens), tag);
      return { 0: 'gone', 2500: 'whole' }[length] ?? 'cut';
    });

  expect([3000, 1800, 1300, 1000, 500].map(states)).toEqual([
    ['whole', 'whole', 'whole'],
    ['whole', 'whole', 'cut'],
    ['whole', 'cut', 'cut'],
    ['whole', 'cut', 'gone'],
    ['cut', 'cut', 'gone'],
  ]);
});

test('a section with an infinite share is never cut', () => {
  expect(lengthOf(render(small, [filled('diff', { share: Number.POSITIVE_INFINITY })], 10), 'diff')).toBe(2500);
});

test('sections fit together whatever their shares and their script', () => {
  const section = fc.record({
    text: fc.tuple(fc.constantFrom('a', 'é', '語', '😀'), fc.nat(20_000)).map(([unit, times]) => unit.repeat(times)),
    share: fc.constantFrom(0.1, 0.3, 1),
    need: fc.constantFrom('usual', 'spare'),
  });
  fc.assert(
    fc.property(fc.array(section, { maxLength: 12 }), (others) => {
      const sections = [filled('issue', { need: 'vital' }), ...others.map((each, i) => ({ tag: `s${i}`, ...each }))];
      const text = render(small, sections);
      expect(estimateTokens([{ role: 'user', text }])).toBeLessThan(4850);
      expect(lengthOf(text, 'issue')).toBe(2500);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ['known', 8000, 1],
  ['not known', 128_000, 5],
])('the opening fits a small window that is %s', async (_, window, mostRequests) => {
  const requests = [];
  const call = { id: '1', name: 'submit', arguments: '{}' };
  const model = {
    contextWindow: () => window,
    async complete({ messages, tools }) {
      requests.push(messages);
      return estimateTokens(messages, tools) > 6400
        ? { ok: false, error: { type: 'overflow', message: '', window: null } }
        : { ok: true, cutOff: false, turn: { role: 'assistant', text: '', calls: [call] } };
    },
  };
  const long = (tag) => ({ tag, text: 'x'.repeat(9000) });
  const outcome = await converse({
    ...{ model, instructions: 'i'.repeat(2000), rules: [long('rules')], tools: [], result: z.object({}), maxTurns: 9 },
    task: [filled('issue', { need: 'vital' }), ...[...'abcdefghij'].map(long)],
    signal: new AbortController().signal,
  });

  expect(outcome.status).toBe('submitted');
  expect(requests.length).toBeLessThanOrEqual(mostRequests);
  expect(lengthOf(requests.at(-1)[1].text, 'issue')).toBe(2500);
});
