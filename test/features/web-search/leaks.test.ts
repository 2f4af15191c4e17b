import fc from 'fast-check';
import { findLeak } from '../../../src/features/web-search/leaks.ts';
import { treeOf } from '../../languages/repository.ts';

const SECRET = 'correct-horse-battery';
const tree = treeOf({
  'package.json': '{}',
  test: '',
  'src/billing/Rebate.js':
    '// Partners get the secret winter\r\n// rebate twice.\r\nsum += rates[i];\nlet aVeryLongAndRatherTellingIdentifier;',
});
const leakIn = (query: string) => findLeak(query, { secrets: [SECRET, 'none'], trees: [tree] });

test.each([
  [`login fails ${SECRET}`, 'a secret'],
  ['CORRECT horse battery', 'a secret'],
  [`token ${btoa(SECRET)}`, 'a secret'],
  [`401 ghp_${'a1'.repeat(18)}`, 'a secret'],
  ['TypeError at /work/src/billing/Rebate.js:3:1', 'a path'],
  ['error in rebate.js.', 'a path'],
  ['cannot find module ./billing/rebate', 'a path'],
  ['src\\billing', 'a path'],
  ['why GET the secret winter rebate', 'text from'],
  ['get the se\u200bcret winter ｒebate', 'text from'],
  ['NaN sum+=rates[ i ]', 'text from'],
  ['aVeryLongAndRatherTellingIdentifier undefined', 'text from'],
])('%s is refused', async (query, reason) => {
  expect(await leakIn(query)).toContain(reason);
});

test.each([
  'TypeError: Cannot read properties of undefined (reading "length")',
  'Node.js package.json exports ERR_PACKAGE_PATH_NOT_EXPORTED',
  'billing test none rates sum',
])('%s may be asked', async (query) => {
  expect(await leakIn(query)).toBeNull();
});

test('a line of a file is refused whatever signs it holds', async () => {
  const line = fc.string({ minLength: 40, maxLength: 150 }).filter((text) => text.replaceAll(' ', '').length >= 32);
  const property = fc.asyncProperty(line, async (text) => {
    expect(await findLeak(text, { secrets: [], trees: [treeOf({ notes: text })] })).not.toBeNull();
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
