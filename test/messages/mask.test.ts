import { masked } from '../../src/lib/mask.ts';

const SECRET = 'pass~word|1';

test('a secret is masked at any depth, also where invisible characters split it', () => {
  const data = { notes: [{ text: `It is ${SECRET}.` }, 'pass~\u200bwo\x1b[0mrd|1'], count: 2, none: null };
  expect(masked(data, [SECRET])).toEqual({
    notes: [{ text: 'It is [redacted].' }, '[redacted]\u200b'],
    count: 2,
    none: null,
  });
});

test('a text with no secret keeps every character', () => {
  expect(masked('src/a\u200db.ts\r\n', [SECRET])).toBe('src/a\u200db.ts\r\n');
});
