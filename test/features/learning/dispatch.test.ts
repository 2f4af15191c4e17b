import fc from 'fast-check';
import { recallPrompt, trimToWordLimit } from '../../../src/features/learning/recall-messages.ts';

const SECTIONS = ['lessons', 'related', 'patterns', 'likelyFiles'];
const NOTHING = { lessons: [], related: [], patterns: [], likelyFiles: [], specialist: null };

const text = fc
  .tuple(
    fc.constantFrom('word ', 'a\n', '数据库', 'x'),
    fc.integer({ min: 1, max: 200 }),
    fc.string({ unit: 'binary' }),
  )
  .map(([part, times, rest]) => part.repeat(times) + rest);
const some = (fields, maxLength) => fc.array(fc.record(fields), { maxLength });
const recalls = fc.record({
  lessons: some({ id: fc.nat(), text, isRule: fc.boolean() }, 6),
  related: some({ type: fc.constant('commit'), sha: fc.constant('abc'), subject: text, paths: fc.tuple(text) }, 3),
  patterns: some({ summary: text, cause: fc.option(text), tasks: fc.nat(9) }, 2),
  likelyFiles: fc.array(text, { maxLength: 5 }),
});

test('the dispatch context never passes 500 words, is cut at whole entries, and loses lessons last', () => {
  const property = fc.property(recalls, (recall) => {
    const kept = trimToWordLimit(recall);
    const firstCut = SECTIONS.findIndex((section) => kept[section].length < recall[section].length);

    expect(recallPrompt(kept).split(/\s+/).length).toBeLessThanOrEqual(500);
    for (const [index, section] of SECTIONS.entries()) {
      const isAfterCut = firstCut >= 0 && index > firstCut;
      expect(kept[section]).toEqual(isAfterCut ? [] : recall[section].slice(0, kept[section].length));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

test('what fits is kept, and no match means no section', () => {
  const recall = { ...NOTHING, likelyFiles: ['a.js'] };

  expect(recallPrompt(trimToWordLimit(recall))).toBe('Likely files:\n- a.js');
  expect(recallPrompt(NOTHING)).toBe('');
});
