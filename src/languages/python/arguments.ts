// Works out the arguments that make a runner run only some files or tests.
import { posix } from 'node:path';
import { type NamedTest, namesOf } from '../selection.ts';
import { asOperand, literal, quote, type Word } from '../shell-line.ts';
import type { Invocation } from './invocation.ts';

const DJANGO_OPTION =
  /^(?:-[vptk]|--(?:verbosity|settings|pythonpath|pattern|top-level-directory|testrunner|(?:exclude-)?tag|parallel|shuffle|durations))$/;
const TAKES_A_PATH = /^(?:-[cpkm]|--(?:rootdir|confcutdir|config-file|ignore|deselect|cov|cov-config|basetemp))$/;
/** pytest reads these in an operand as the start of a test's name or parameters, and has no escape for them. */
const SELECTOR = /\[|::/;
const IDENTIFIER = /^\p{ID_Continue}+$/u;
const PYTEST_TITLE = /^\p{ID_Continue}+(?:\[.*\])?$/u;

/** The arguments that run only these files or these tests of theirs, in place of any paths that the command names. */
export function argumentsFor(
  invocation: Invocation,
  chosenFiles: readonly string[],
  paths: ReadonlySet<string>,
  chosenTests: readonly NamedTest[] = [],
): Word[] {
  const { runner, folder, args, takesNames } = invocation;
  if (chosenFiles.length === 0 || !takesNames) return [...args];
  const nameFrom = (path: string): string => posix.relative(`/${startOf(invocation, path, paths)}`, `/${path}`);
  const files = chosenFiles.map(nameFrom);
  const tests = chosenTests.map((test) => ({ ...test, file: nameFrom(test.file) }));
  if (runner === 'unittest') return unittestArguments(args, files, tests);
  if (runner !== 'pytest') {
    const isLabel = ({ text }: Word, index: number): boolean =>
      runner === 'django' && index > 0 && !text.startsWith('-') && !DJANGO_OPTION.test(args[index - 1]?.text ?? '');
    const labels = namesOf(tests, labelOf);
    return [
      ...args.filter((word, index) => !isLabel(word, index)),
      ...(labels.length > 0 ? labels : files.map(moduleOf)).map(literal),
    ];
  }
  const isFound = (path: string): boolean => [...paths].some((it) => `${it}/`.startsWith(`${path}/`));
  const isTarget = ({ text }: Word, index: number): boolean => {
    const target = posix.join(folder, text.split('::')[0] ?? '', '.').replace(/\/$/, '');
    const asPackage = args.some((it) => it.text === '--pyargs') ? text.replaceAll('.', '/') : target;
    const exists = target === '.' || text.includes('*') || [target, asPackage, `src/${asPackage}`].some(isFound);
    return exists && !text.startsWith('-') && !TAKES_A_PATH.test(args[index - 1]?.text ?? '');
  };
  const ids = nodeIds(tests);
  return [
    ...args.filter((word, index) => !isTarget(word, index)),
    ...(ids.length > 0 ? ids : pytestOperands(files)).map(literal),
  ];
}

/** The folder from which the runner is told a file's name. A module's name starts where Python imports it from. */
function startOf({ runner, folder, program }: Invocation, path: string, paths: ReadonlySet<string>): string {
  if (runner === 'pytest' || runner === 'unittest') return folder;
  const roots = [posix.join(folder, posix.dirname(program)), 'src'].filter((it) => !paths.has(`${it}/__init__.py`));
  return [...roots, folder].find((it) => path.startsWith(`${it}/`)) ?? '.';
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
