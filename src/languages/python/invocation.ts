import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { type NamedTest, namesOf } from '../selection.ts';
import { asOperand, lineOf, literal, parseLine, quote, type Word } from '../shell-line.ts';
import type { Manifests } from './manifests.ts';
import { nameOf } from './requirements.ts';

const MAX_SAMPLED_FILES = 20;
const MAX_SAMPLED_BYTES = 1024 * 1024;
const PYTEST_STYLE = /^(?:import pytest|from pytest|(?:async )?def test_)/m;
const TAKES_A_PATH = /^(?:-[cpkm]|--(?:rootdir|confcutdir|config-file|ignore|deselect|cov|cov-config|basetemp))$/;
/** pytest reads these in an operand as the start of a test's name or parameters, and has no escape for them. */
const SELECTOR = /\[|::/;
const IDENTIFIER = /^\p{ID_Continue}+$/u;
const PYTEST_TITLE = /^\p{ID_Continue}+(?:\[.*\])?$/u;
const LAUNCHER =
  /^(?:(?:uv|poetry|pdm|pipenv) run (?:--(?:frozen|locked|no-sync) )*)?(?:(?:python[\d.]{0,5} (?:-[Bu] )?-m )?(pytest|unittest)|(?:python[\d.]{0,5} |\.\/)(manage\.py))(?= |$)/;

/** A call of a runner whose results Redgreen can read. */
export interface Invocation {
  readonly runner: 'pytest' | 'unittest' | 'manage.py';
  readonly variables: readonly Word[];
  /** The words that start the runner, as they were written. */
  readonly launcher: readonly Word[];
  readonly args: readonly Word[];
}

/** Returns null for any other command, and for one that takes a shell to understand. */
export function parseInvocation(command: string): Invocation | null {
  const [words, second] = parseLine(command) ?? [];
  if (!words || second) return null;
  const start = Math.max(
    words.findIndex(({ raw }) => !/^[A-Za-z_]\w*=/.test(raw)),
    0,
  );
  const [launcher, module, script] = LAUNCHER.exec(lineOf(words.slice(start))) ?? [];
  if (!launcher) return null;
  const end = start + launcher.split(' ').length;
  const runner = script ? 'manage.py' : module === 'pytest' ? 'pytest' : 'unittest';
  return { runner, variables: words.slice(0, start), launcher: words.slice(start, end), args: words.slice(end) };
}

/** The arguments that run only these files or these tests of theirs, in place of any paths that the command names. */
export function argumentsFor(
  { runner, args }: Invocation,
  files: readonly string[],
  paths: ReadonlySet<string>,
  tests: readonly NamedTest[] = [],
): Word[] {
  if (files.length === 0) return [...args];
  if (runner === 'unittest') return unittestArguments(args, files, tests);
  if (runner === 'manage.py') {
    const labels = namesOf(tests, labelOf);
    return [...args, ...(labels.length > 0 ? labels : files.map(moduleOf)).map(literal)];
  }
  const isTarget = ({ text }: Word, index: number): boolean => {
    const target = posix.join(text.split('::')[0] ?? '', '.').replace(/\/$/, '');
    const exists = target === '.' || text.includes('*') || [...paths].some((it) => `${it}/`.startsWith(`${target}/`));
    return exists && !text.startsWith('-') && !TAKES_A_PATH.test(args[index - 1]?.text ?? '');
  };
  const ids = nodeIds(tests);
  return [
    ...args.filter((word, index) => !isTarget(word, index)),
    ...(ids.length > 0 ? ids : pytestOperands(files)).map(literal),
  ];
}

/** pytest's names for tests. Several cases of one function are selected by the function. */
function nodeIds(tests: readonly NamedTest[]): string[] {
  const idOf = ({ file, titles }: NamedTest): string => [asOperand(file), ...titles].join('::');
  const functions = Map.groupBy(tests, (test) => idOf(test).replace(/\[.*/s, ''));
  return namesOf([...functions], ([id, cases]) => {
    const isPlain = cases.every(
      ({ file, titles }) => !SELECTOR.test(file) && titles.every((it) => PYTEST_TITLE.test(it)),
    );
    if (!isPlain) return null;
    return cases.length === 1 && cases[0] ? idOf(cases[0]) : id;
  });
}

/** `Class.method`, or null for a test that unittest did not name so. */
function methodOf({ titles }: NamedTest): string | null {
  return titles.length === 2 && titles.every((title) => IDENTIFIER.test(title)) ? titles.join('.') : null;
}

function labelOf(test: NamedTest): string | null {
  const method = methodOf(test);
  return method && `${moduleOf(test.file)}.${method}`;
}

function moduleOf(file: string): string {
  return asOperand(file).slice(0, -'.py'.length).replaceAll('/', '.');
}

/** A file that cannot be an operand is found by searching a folder above it for the chosen files alone. */
function pytestOperands(files: readonly string[]): string[] {
  if (!files.some((file) => SELECTOR.test(file))) return files.map(asOperand);
  const starts = files.map((file) => (SELECTOR.test(file) ? posix.dirname(`${file.split(SELECTOR, 1)[0]}_`) : file));
  return [
    '-o',
    `python_files=${files.map((file) => quote(asPattern(file))).join(' ')}`,
    ...new Set(starts.map(asOperand)),
  ];
}

/** Keeps `discover`, since it decides how a file is imported. It takes one pattern, so only the first file is used. */
function unittestArguments(args: readonly Word[], files: readonly string[], tests: readonly NamedTest[]): Word[] {
  const filters = namesOf(tests, methodOf).flatMap((method) => ['-k', `*.${method}`].map(literal));
  if (args[0]?.text === 'discover')
    return [...args, literal(`--pattern=${asPattern(posix.basename(files[0] ?? ''))}`), ...filters];
  const namesTests = args.some(({ text }, index) => !text.startsWith('-') && args[index - 1]?.text !== '-k');
  if (namesTests) return [...args, ...filters];
  const labels = namesOf(tests, labelOf);
  return [...args, ...(labels.length > 0 ? labels : files.map(asOperand)).map(literal)];
}

/** For Python's fnmatch. */
function asPattern(path: string): string {
  return path.replace(/[[*?]/g, '[$&]');
}

/** Chooses unittest, which needs no install, if it finds every test and nothing suggests pytest. */
export async function detectCommand(
  files: TreeFiles,
  manifests: Manifests,
  tests: readonly string[],
): Promise<string | null> {
  const { paths } = manifests;
  if (usesPytest(manifests)) return 'python -m pytest';
  if (tests.length === 0) return null;
  if (paths.has('manage.py')) return 'python manage.py test';
  const start = ['.', posix.dirname(tests[0] ?? '')].find((it) => tests.every((path) => isDiscovered(path, it, paths)));
  if (start === undefined || !(await areUnittests(files, new Set(tests)))) return 'python -m pytest';
  return start === '.' ? 'python -m unittest' : `python -m unittest discover -s ${quote(start)}`;
}

function usesPytest({ paths, pyproject, requirements, listed, legacy }: Manifests): boolean {
  return (
    pyproject.tool.pytest !== undefined ||
    /\bpytest\b/.test(legacy) ||
    [...requirements, ...[...listed.values()].flat()].some((it) => nameOf(it)?.startsWith('pytest')) ||
    [...paths].some((path) => /^\.?pytest\.(?:ini|toml)$|(?:^|\/)conftest\.py$/.test(path))
  );
}

/** unittest looks for `test*.py`, and enters only packages. */
function isDiscovered(path: string, start: string, paths: ReadonlySet<string>): boolean {
  let folder = posix.dirname(path);
  while (folder !== start && folder !== '.' && paths.has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
  return folder === start && posix.basename(path).startsWith('test');
}

async function areUnittests(files: TreeFiles, tests: ReadonlySet<string>): Promise<boolean> {
  const sample = files.entries.filter(({ path, size }) => tests.has(path) && size <= MAX_SAMPLED_BYTES);
  const texts: string[] = [];
  for await (const { bytes } of files.readMany(sample.slice(0, MAX_SAMPLED_FILES))) texts.push(bytes.toString());
  return texts.some((text) => text.includes('TestCase')) && !texts.some((text) => PYTEST_STYLE.test(text));
}
