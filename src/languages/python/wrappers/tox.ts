import { posix } from 'node:path';
import { passedOn, type RecipeReader, valuesOf } from './recipe.ts';
import { namesIn, readToxFile, type ToxFile, toxSetting } from './tox-file.ts';

const MAX_SECTIONS = 50;
const PYTHON_FACTOR = /(?:^|-)(?:py(?:thon)?3\.?|3\.)(\d\d?)(?=-|$)/;
const FOR_TESTS = /(?:^|-)(?:c?py(?:thon)?[\d.]*|3\.\d+|(?:py|unit)?tests?|unit|(?:dj|django)[\d.]+)(?=-|$)/;
/** Factors for other work than testing, and for testing against unreleased or oldest dependencies. */
const UNUSUAL =
  /(?:^|-)(?:pypy.*|\w*(?:main|master|trunk|latest)|dev(?:el)?|nightly|pre|min\w*|lowest|oldest|lint\w*|flake8|mypy|typ(?:es|ing)|docs?|style|integration|e2e)(?=-|$)/;

/** tox would run every listed environment. This takes, for each Python, the last ordinary one that runs the tests. */
export const readTox: RecipeReader = async (repository, args) => {
  const file = await readToxFile(repository);
  if (!file) return null;
  const asked = valuesOf(args, /^(?:-e|--env)$/);
  const environments = asked.length > 0 ? namesIn(asked.join(',')) : testEnvironments(file);
  const byPython = new Map(environments.map((name) => [Number(PYTHON_FACTOR.exec(name)?.[1] ?? 0), name]));
  const environment = byPython.get(Math.max(...byPython.keys())) ?? 'py';
  const posargs = passedOn(args);

  const [changed = '.'] = toxSetting(file, 'changedir', { environment, root: '.', posargs });
  const wanted = posix.join(changed, '.');
  const folder = [...repository.paths].some((path) => path.startsWith(posix.join(wanted, '/'))) ? wanted : '.';
  const context = { environment, root: posix.relative(`/${folder}`, '/') || '.', posargs };
  const assignments = toxSetting(file, 'setenv', context).map((line) => /^(\w+) *= *(.*)$/.exec(line) ?? []);
  byPython.delete(0);
  return {
    file: file.path,
    folder,
    commands: toxSetting(file, 'commands', context).map((line) => line.replace(/^[-!] */, '')),
    variables: Object.fromEntries(assignments.flatMap(([, name, value = '']) => (name ? [[name, value]] : []))),
    needs: {
      lines: needsOf(file, environment),
      byPython: new Map([...byPython].map(([minor, name]) => [minor, needsOf(file, name)])),
    },
  };
};

function testEnvironments(file: ToxFile): string[] {
  const { sections } = file;
  const listed = namesIn(sections.get('tox')?.get('envlist') ?? '');
  const defined = [...sections.keys()]
    .slice(0, MAX_SECTIONS)
    .flatMap((name) => namesIn(/^testenv:(.*)/.exec(name)?.[1] ?? ''));
  const isOrdinary = (environment: string): boolean =>
    FOR_TESTS.test(environment) &&
    !UNUSUAL.test(environment) &&
    toxSetting(file, 'commands', { environment, root: '.', posargs: [] }).some((line) => line.includes('test'));
  const ordinary = listed.filter(isOrdinary);
  return ordinary.length > 0 || sections.get('testenv')?.has('commands') ? ordinary : defined.filter(isOrdinary);
}

function needsOf(file: ToxFile, environment: string): string[] {
  const setting = (key: string): string[] => toxSetting(file, key, { environment, root: '.', posargs: [] });
  const names = (key: string): string[] => setting(key).flatMap((line) => line.match(/[\w.-]+/g) ?? []);
  return [
    ...setting('deps'),
    ...setting('constraints').map((path) => `-c ${path}`),
    ...names('extras').map((name) => `.[${name}]`),
    ...names('dependencygroups').map((name) => `--group ${name}`),
  ];
}
