import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { REFERENCE_PAGE, renderReference, settingsIn } from '../../scripts/settings-reference.ts';
import { inputSchemaOf } from '../../src/config/json-schema.ts';

test('docs/settings.md is up to date (if not, run `npm run docs`)', () => {
  expect(readFileSync(REFERENCE_PAGE, 'utf8')).toBe(renderReference());
});

test('a setting without a description fails the build of the page', () => {
  const schema = z.object({ limits: z.object({ usd: z.number().describe('Dollars'), tokens: z.int() }) });
  expect(() => settingsIn(inputSchemaOf(schema))).toThrow('limits.tokens has no description');
});
