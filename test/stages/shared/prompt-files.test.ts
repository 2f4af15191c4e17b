import { globSync, readFileSync } from 'node:fs';
import { readPrompts } from '../../../src/stages/shared/prompt-files.ts';

const CODER = new URL('../../../src/stages/code/prompt.md', import.meta.url);
const TRIAGE = new URL('../../../src/stages/triage/prompt.md', import.meta.url);
const read = (file, facts) => readPrompts([file], { sections: [], tools: [], ...facts });

test('a prompt speaks of a section only if the section has text', async () => {
  const told = (text) => read(CODER, { sections: [{ tag: 'likely_files', text }] });

  expect(await told('a.js')).toContain('`<likely_files>` is a guess');
  for (const empty of [null, ' \n']) expect(await told(empty)).not.toMatch(/likely_files|\{\{/);
});

test("a variable's text stays text, and a missing one is an error", async () => {
  const kinds = '{{stages}} {{#tools}}$&{{/tools}}';

  expect(await read(TRIAGE, { variables: { kinds, stages: '' } })).toContain(kinds);
  await expect(read(TRIAGE, { variables: { kinds } })).rejects.toThrow('undefined variable stages');
});

test('every condition in a prompt is closed, and names a section that some stage has', () => {
  const textOf = (pattern) => globSync(pattern).map((path) => readFileSync(path, 'utf8'));
  const [prompts, source] = [textOf('src/**/*.md').join(), textOf('src/{stages,features}/**/*.ts').join()];
  const namesAfter = (sign) => Array.from(prompts.matchAll(new RegExp(`\\{\\{${sign}(\\w+)`, 'g')), ([, name]) => name);

  expect(namesAfter('/')).toEqual(namesAfter('#'));
  expect(namesAfter('#').filter((name) => name !== 'tools' && !source.includes(`tag: '${name}'`))).toEqual([]);
});
