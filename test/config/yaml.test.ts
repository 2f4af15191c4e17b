import fc from 'fast-check';
import { stringify } from 'yaml';
import { z } from 'zod';
import { MAX_YAML_BYTES, parseYaml } from '../../src/config/yaml.ts';

const schema = z.strictObject({
  name: z.string().min(1).optional(),
  mode: z.enum(['fast', 'slow']).optional(),
  enabled: z.boolean().optional(),
  paths: z.array(z.string()).max(2).optional(),
  servers: z.record(z.string(), z.strictObject({ url: z.url(), retries: z.int().min(1).optional() })).optional(),
});

const errorsOf = (text: string, against: z.ZodType = schema) => {
  const result = parseYaml(text, against);
  return result.ok ? [] : result.errors;
};

test.each(['', '\n', '# nothing\n', '---\n', '\uFEFF', 'paths:\n  # - src\n'])('%j sets nothing', (text) => {
  expect(parseYaml(text, schema)).toEqual({ ok: true, value: {} });
});

test('letter case, yes and no, and quoted numbers are understood; text is left alone', () => {
  const text = 'Name: Yes\nmode: " Fast"\nenabled: No\nservers:\n  Main: { URL: "http://a", retries: "1_000" }';
  expect(parseYaml(text, schema)).toEqual({
    ok: true,
    value: { name: 'Yes', mode: 'fast', enabled: false, servers: { Main: { url: 'http://a', retries: 1000 } } },
  });
});

test('no-break spaces from a web page count as spaces, except inside a value', () => {
  const text = 'name:_a_b\npaths:\n__-_src'.replaceAll('_', '\u00A0');
  expect(parseYaml(text, schema)).toEqual({ ok: true, value: { name: 'a\u00A0b', paths: ['src'] } });
});

test('anchors and merge keys work', () => {
  const result = parseYaml('servers:\n  a: &a { url: "http://a" }\n  b: { <<: *a, retries: 2 }', schema);
  expect(result).toMatchObject({ value: { servers: { b: { url: 'http://a', retries: 2 } } } });
});

test.each(['\n', '\r\n', '\r'])('an unknown key gets its line and the nearest valid key, with %j', (lineEnd) => {
  expect(errorsOf(['\uFEFFservers:', '  main:', '    url: http://a', '    retrys: 2'].join(lineEnd))).toEqual([
    { key: 'servers.main.retrys', line: 4, message: 'unknown key; the nearest valid one is `retries`' },
  ]);
});

test.each([
  ['mode: quick', 'mode', 1, 'must be `fast` or `slow`'],
  ['enabled: maybe', 'enabled', 1, 'must be `true` or `false`'],
  ['name: 12', 'name', 1, 'must be text; put it in quotes'],
  ['name: ""', 'name', 1, 'cannot be empty'],
  ['paths: src', 'paths', 1, 'must be a list'],
  ['paths: [a, b, c]', 'paths', 1, 'must have at most 2 entries'],
  ['paths:\n  - a\n  - [b]', 'paths[1]', 3, 'must be text'],
  ['servers:\n  a: { retries: 1 }', 'servers.a.url', 2, 'is missing'],
  ['servers:\n  a: { url: "http://a", retries: 0 }', 'servers.a.retries', 2, 'must be at least 1'],
  ['name: a\nName: b', 'Name', 2, 'unknown key'],
  ['__proto__: { name: a }', '__proto__', 1, 'unknown key'],
  ['just words', '', null, '`key: value` lines'],
  ['name: a\nname: b', '', 2, 'given twice'],
  ['servers:\n\ta: 1', '', 2, 'tabs'],
  ['paths:\n  - *.js', '', 2, 'starts with `*` needs quotes'],
  ['paths:\n  - !docs', '', 2, 'starts with `!` needs quotes'],
  ['name: a\n---\nname: b', '', 2, 'more than one document'],
  ['```yaml\nname: a\n```', '', null, 'Markdown code fence'],
  ['<<: 3', '', null, 'can only merge'],
  ['n\0a\0m\0e\0', '', 1, 'save it as UTF-8'],
])('%j is refused in plain words', (text, key, line, words) => {
  expect(errorsOf(text)).toEqual([{ key, line, message: expect.stringContaining(words) }]);
});

const multiplying = ['a0: &a0 [x]', ...[1, 2, 3, 4, 5, 6].map((n) => `a${n}: &a${n} [${`*a${n - 1},`.repeat(8)}]`)];

test.each([
  ['size', `# ${'x'.repeat(MAX_YAML_BYTES)}`, 'larger than 64 KB'],
  ['nesting', `a: ${'['.repeat(20)}${']'.repeat(20)}`, 'nested more than'],
  ['nesting that would overflow the stack', '['.repeat(4_000), 'nested more than'],
  ['keys', Array.from({ length: 7000 }, (_, n) => `k${n}: 1`).join('\n'), 'too many keys and values'],
  ['stray brackets', ']'.repeat(60_000), 'too many keys and values'],
  ['many aliases', `a: &a 1\nb: [${'*a,'.repeat(51)}]`, 'more than 50 aliases'],
  ['aliases that multiply', multiplying.join('\n'), 'expand too far'],
  ['an alias to itself', 'a: &a [*a]', 'cannot be part of'],
])('there is a limit on %s', (_, text, words) => {
  expect(errorsOf(text, z.unknown())[0]?.message).toContain(words);
});

test('a file full of errors reports the first few', () => {
  expect(errorsOf(Array.from({ length: 500 }, (_, n) => `key${n}: 1`).join('\n'))).toHaveLength(10);
});

test('what was written is what is read, with CRLF and a BOM too', () => {
  const values = fc.record({ name: fc.string({ minLength: 1 }), paths: fc.array(fc.string(), { maxLength: 2 }) });
  fc.assert(
    fc.property(values, (value) => {
      expect(parseYaml(`\uFEFF${stringify(value).replaceAll('\n', '\r\n')}`, schema)).toEqual({ ok: true, value });
    }),
    { seed: 1 },
  );
});

test('any text yields a value or an error, never an exception', () => {
  const pieces = fc.constantFrom(...'name|paths|: |\n|  |- |[|]|{|}|&a |*a|<<|!!set |? |"|1|,|%'.split('|'));
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 20, size: 'max' }), (text) => {
      const result = parseYaml(text, schema);
      expect(result.ok || result.errors.length > 0).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
