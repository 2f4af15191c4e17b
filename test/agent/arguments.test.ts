import fc from 'fast-check';
import { z } from 'zod';
import { parseArguments, toJsonSchema } from '../../src/agent/arguments.ts';
import { clip } from '../../src/agent/clip.ts';

const schema = z.object({
  note: z.string().trim().min(1).max(5).nullable(),
  items: z
    .array(z.object({ title: z.string().max(3), line: z.int().optional() }))
    .max(2)
    .default([]),
});
const parse = (args, overlong = 'cut') => parseArguments(JSON.stringify(args), schema, overlong);
const anyText = fc.string({ unit: 'binary', maxLength: 200, size: 'max' });

test('the JSON Schema is compact, and a field with a default is optional', () => {
  const json = toJsonSchema(schema);
  expect(json.required).toEqual(['note']);
  expect(JSON.stringify(json)).not.toMatch(/\$schema|additionalProperties|900719|default|minLength/);
});

test('overlong strings and arrays are cut at every depth, or else refused', () => {
  const args = { note: 'abcdefgh', items: [{ title: 'long' }, { title: 'ab😀😀' }, { title: 7 }] };
  expect(parse(args).value).toEqual({ note: 'abcd…', items: [{ title: 'lo…' }, { title: 'ab…' }] });
  expect(parse(args, 'refuse').problem).toContain('note: Too big');
});

test('a null stands for a field left out, but never for a required one', () => {
  expect(parse({ note: null, items: [{ title: 'a', line: null }] }).value).toEqual({
    note: null,
    items: [{ title: 'a' }],
  });
  expect(parse({ note: 'a', items: [{ title: null }] }).ok).toBe(false);
});

test('any JSON gets a result or a short complaint', () => {
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.record({ note: fc.jsonValue(), items: fc.jsonValue() })), (args) => {
      const parsed = parse(args);
      expect(parsed.ok || parsed.problem.length < 2_500).toBe(true);
    }),
    { seed: 2 },
  );
});

test('no cut splits a character or passes its limit', () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 50, max: 200 }), (text, limit) => {
      const [{ title }] = parse({ note: null, items: [{ title: text }] }).value.items;
      expect([title.isWellFormed(), text.startsWith(title.replace(/…$/, ''))]).toEqual([true, true]);
      expect(clip(text, limit).isWellFormed()).toBe(true);
      expect(clip(text, limit).length).toBeLessThanOrEqual(limit);
    }),
    { seed: 3 },
  );
});
