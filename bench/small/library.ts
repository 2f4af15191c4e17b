// A repository that holds one module at a time: a commit with its bug, then one with the fix and the hidden tests.
// The history is one line, so that the cases share an install.
import type { ReplayCase } from '../../src/features/replay/types.ts';
import type { Mirror } from '../../src/workspace/mirror.ts';
import { git, writeFiles } from '../../test/support/shell.ts';
import { testCase, testFile } from '../gates/shop.ts';
import type { Case, Example } from './cases.ts';

export interface Bug extends Omit<ReplayCase, 'settings'> {
  readonly name: string;
}

const MANIFEST = { name: 'library', private: true, type: 'module', scripts: { test: 'node --test' } };

/** Builds the repository in `dir`, and copies it into the mirror. */
export async function seedLibrary(dir: string, cases: readonly Case[], mirror: Mirror): Promise<Bug[]> {
  writeFiles(dir, { 'package.json': `${JSON.stringify(MANIFEST, null, 2)}\n` });
  git(dir, ['init', '--quiet']);
  const bugs = cases.map((each) => {
    const { name, title, body } = each;
    git(dir, ['rm', '-r', '--quiet', '--ignore-unmatch', 'src', 'test']);
    return { name, base: commit(dir, seeded(each)), fix: commit(dir, fixed(each)), issue: { title, body, labels: [] } };
  });
  await mirror.fetch({ url: dir }, ['HEAD']);
  return bugs;
}

function seeded({ name, source, seed, visible }: Case): Record<string, string> {
  return { [`src/${name}.js`]: `${source.replace(...seed)}\n`, [`test/${name}.test.js`]: suite(name, visible) };
}

function fixed({ name, source, hidden }: Case): Record<string, string> {
  return { [`src/${name}.js`]: `${source}\n`, [`test/${name}.hidden.test.js`]: suite(name, hidden) };
}

function suite(name: string, examples: readonly Example[]): string {
  const tests = examples.map(([args, expected], i) =>
    testCase(`${name}, example ${i + 1}`, `assert.deepEqual(${name}(${args}), ${expected});`),
  );
  return testFile(`import { ${name} } from '../src/${name}.js';`, ...tests);
}

function commit(dir: string, files: Record<string, string>): string {
  writeFiles(dir, files);
  git(dir, ['add', '--all']);
  git(dir, ['commit', '--quiet', '--message', 'Change the library']);
  return String(git(dir, ['rev-parse', 'HEAD']));
}
