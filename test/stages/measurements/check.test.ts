import fc from 'fast-check';
import { isOwnCommand } from '../../../src/stages/measurements/check/own-command.ts';
import { executedBy } from '../../../src/stages/measurements/check/scripts.ts';
import { isSettingsFile, keepsSettings } from '../../../src/stages/measurements/settings.ts';
import { addedSuppressions, suppressionsIn } from '../../../src/stages/measurements/suppressions.ts';
import { treeOf } from '../../languages/repository.ts';

const json = JSON.stringify;
const files = treeOf({
  'package.json': json({
    scripts: { lint: 'eslint . --max-warnings 0 && npm run style', style: 'sh ci/style.sh', start: 'node src/app.js' },
  }),
  'ci/style.sh': '#!/bin/sh\r\nnode tools/style.js src\r\n',
  'tools/style.js': '',
  'src/app.js': '',
  'web/package.json': json({ scripts: { types: 'node check.js' } }),
  'web/check.js': '',
  Makefile:
    '.PHONY: vet\nvet: headers\n\tgo vet ./...\n\nheaders:\n\t@$(PYTHON) hack/headers.py\nrun:\n\tnode src/app.js\n',
  'hack/headers.py': '',
  '.github/workflows/ci.yml': 'steps:\r\n  - run: uv run mypy --strict src\r\n',
});

test.each([
  ['npm run lint', true],
  ['npx eslint . --max-warnings 0', true],
  ['cd web && npm run types', true],
  ['(cd web && pnpm types)', true],
  ['make vet', true],
  ['python -m mypy --strict src', true],
  ['cargo clippy', true],
  ['eslint .', false],
  ['npm run types', false],
  ['npm run lint -- --quiet', false],
  ['npm run lint | grep app.js', false],
  ['npm run lint && grep -q const src/app.js', false],
  ['node -e "process.exit(1)"', false],
])("whether `%s` is the repository's own command: %s", async (command, isOwn) => {
  expect(await isOwnCommand(files, command, ['Since Monday cargo clippy fails.'])).toBe(isOwn);
});

test.each([
  ['npm run lint', ['ci/style.sh', 'tools/style.js']],
  ['cd web && npm run types', ['web/check.js']],
  ['make vet', ['Makefile', 'hack/headers.py']],
  ['make', ['Makefile', 'hack/headers.py']],
  ['eslint src/app.js', []],
  ['node --check src/app.js', []],
  ['node tools/style.js --check src', ['tools/style.js']],
])('`%s` runs %j', async (command, paths) => {
  expect([...(await executedBy(files, command))]).toEqual(paths);
});

test('settings are told from code by their names', () => {
  const settings = [
    '.eslintrc.cjs',
    'a/eslint.config.mjs',
    'tsconfig.build.json',
    'mypy.ini',
    'pylintrc',
    '.cargo/config',
  ];
  expect([...settings, 'src/config.ts', 'src/lint.js', 'data/users.json'].filter(isSettingsFile)).toEqual(settings);
});

const manifest = (fields) => json({ scripts: { lint: 'xo' }, devDependencies: { xo: '1', left: '1' }, ...fields });
const PYPROJECT = '[project]\ndependencies = ["attrs", "mypy==1.9"]\n[tool.mypy]\nstrict = true\n';

test.each([
  ['adds types', 'package.json', manifest(), manifest({ devDependencies: { xo: '1', '@types/left': '1' } }), true],
  ['changes the linter', 'package.json', manifest(), manifest({ devDependencies: { xo: '0', left: '1' } }), false],
  ['changes a script', 'package.json', manifest(), manifest({ scripts: { lint: 'true' } }), false],
  [
    'turns a rule off',
    'package.json',
    manifest(),
    manifest({ xo: { rules: { 'import/no-extraneous-dependencies': 0 } } }),
    false,
  ],
  ['adds stubs', 'pyproject.toml', PYPROJECT, PYPROJECT.replace('"attrs"', '"attrs", "types-six"'), true],
  ['changes the checker', 'pyproject.toml', PYPROJECT, PYPROJECT.replace('1.9', '0.9'), false],
  ['loosens', 'pyproject.toml', PYPROJECT, PYPROJECT.replace('true', 'false'), false],
  ['is formatted', 'tsconfig.json', '\uFEFF{"strict":true,}', '// Strict.\r\n{ "strict": true }\r\n', true],
  ['is formatted', 'eslint.config.js', 'export default ["a"]', "export default [\n  'a',\n];\n", true],
  ['is new', '.eslintignore', '', 'src\n', false],
])('an edit that %s in %s', (_, path, before, after, isKept) => {
  expect(keepsSettings(path, before, after)).toBe(isKept);
});

test('any text keeps the settings that it has, and never crashes a parser', () => {
  const path = fc.constantFrom('package.json', 'pom.xml', 'Cargo.toml', '.golangci.yml', 'build.gradle', 'tox.ini');
  const text = fc.string({ unit: fc.constantFrom(...'{}[]<>/="\':,&*\n\ra1 '), maxLength: 30 });
  fc.assert(
    fc.property(path, text, (name, content) => keepsSettings(name, content, content)),
    { seed: 1 },
  );
});

test.each([
  ['a.js', 'var a; // eslint-disable-line', 1],
  ['a.js', '/* eslint no-var: 0 */ /* global b */', 2],
  ['a.ts', '// @ts-ignore\nconst a: any = b as any;', 3],
  ['a.ts', '// Note: any value will do.\nconst company = many(a);', 0],
  ['a.py', 'import os  #NOQA\nx = y  # type:ignore[misc]', 2],
  ['a.go', '//nolint:errcheck', 1],
  ['a.rs', '#![allow(dead_code)]\n#[cfg_attr(test, allow(unused))]', 2],
  ['A.java', '@SuppressWarnings("all")', 1],
])('%s with %j has %i suppressions', (path, text, total) => {
  expect(suppressionsIn(path, text)).toHaveLength(total);
});

test.each([
  ['stays on an edited line', 'A  # noqa\nb\nC', []],
  ['moves with its line', 'c\nb\na  # noqa', []],
  ['takes the place of another', 'a\nb\nc  # noqa', ['# noqa']],
])('a suppression that %s', (_, text, added) => {
  const hunks = [0, 2].map((start) => ({ before: { start, count: 1 }, after: { start, count: 1 } }));
  expect(addedSuppressions('a.py', 'a  # noqa\nb\nc', text, hunks)).toEqual(added);
});
