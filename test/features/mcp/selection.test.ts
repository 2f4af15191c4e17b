import fc from 'fast-check';
import { resultText } from '../../../src/features/mcp/connection.ts';
import { listedToolSchema, ToolBudget, toolName } from '../../../src/features/mcp/selection.ts';

const ALL = { name: 'one', tools: null };
const tool = (name, fields) => ({ name, description: 'Does it.', inputSchema: { type: 'object' }, ...fields });
const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);

test('any names become distinct ones that every endpoint takes', () => {
  const anyName = fc.oneof(fc.string({ unit: 'binary', maxLength: 90 }), fc.constantFrom('a.b', 'a_b', 'a/b'));
  fc.assert(
    fc.property(fc.uniqueArray(anyName), (names) => {
      const fitted = names.map((name) => toolName('one', name));
      for (const name of fitted) expect(name).toMatch(/^mcp_one_[\w-]{0,56}$/);
      expect(new Set(fitted).size).toBe(names.length);
    }),
    { seed: 8 },
  );
});

test("the operator's choice sets the order, and what cannot be offered is named", () => {
  const listed = [
    ...[tool('a'), tool('b'), tool('unasked'), tool('list', { inputSchema: { type: 'array' } })],
    tool('deep', { inputSchema: { properties: nested(20_000) } }),
    tool('wide', { inputSchema: { properties: { a: { description: 'x'.repeat(8000) } } } }),
  ];
  const tools = ['b', 'a', 'typo', 'list', 'deep', 'wide'];
  const { offered, problems } = new ToolBudget(30_000).select({ name: 'one', tools }, listed);
  expect(offered.map(({ name }) => name)).toEqual(['mcp_one_b', 'mcp_one_a']);
  expect(offered[0].parameters).toEqual({ type: 'object', properties: {} });
  expect(problems).toEqual([
    { type: 'withheld', why: 'unknown', tools: ['typo'] },
    { type: 'withheld', why: 'schema', tools: ['list', 'deep', 'wide'] },
  ]);
});

test('servers share one budget, and a small window gets fewer and shorter tools', () => {
  const listed = Array.from({ length: 30 }, (_, i) => tool(`t${i}`, { description: 'x'.repeat(i < 15 ? 5000 : 5) }));
  const small = new ToolBudget(4200).select(ALL, listed);
  expect(JSON.stringify(small.offered.map(({ original, ...sent }) => sent)).length).toBeLessThan(4220);
  expect(small.offered[0].description).toHaveLength(350);
  expect(small.problems).toMatchObject([{ why: 'room' }]);

  const large = new ToolBudget(100_000);
  expect([large.select(ALL, listed).offered.length, large.select(ALL, listed).offered.length]).toEqual([30, 10]);
  expect(large.select(ALL, []).problems).toEqual([{ type: 'toolless' }]);
});

test('a result is text, whatever it contains', () => {
  const content = [{ type: 'text', text: 'a\0' }, { type: 'image' }, { type: 'resource', resource: { text: 'b' } }];
  expect(resultText({ content, isError: true })).toBe('The tool failed: a\n[image left out]\nb');
  expect(resultText({ structuredContent: { n: 1 } })).toBe('{"n":1}');
  expect(resultText({ structuredContent: nested(20_000) })).toBe('[Data nested too deeply to show]');
});

test('a long name is not cut in the middle of a character', () => {
  expect(listedToolSchema.parse(tool(`a${'😀'.repeat(100)}`)).name.isWellFormed()).toBe(true);
});
