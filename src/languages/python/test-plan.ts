// Decides which command runs a repository's tests, and what that command needs installed.
import type { Word } from '../shell-line.ts';
import { conventionalCommand, declares, type TestSubject } from './conventions.ts';
import { configuresDjango, findManage, findSettings, SETTINGS_VARIABLE, settingsVariables } from './django.ts';
import { type Invocation, invocationOf } from './invocation.ts';
import { readText } from './pyproject.ts';
import { pluginsFor, readPytestSettings } from './pytest-plugins.ts';
import type { Needs, Recipe } from './wrappers/recipe.ts';
import { assignmentsOf, unwrap } from './wrappers/unwrap.ts';

/** The commands by which a project's own files may say how it is tested. Those that say the most come first. */
const USUAL_COMMANDS = [
  'tox',
  'hatch test',
  'hatch run test:test',
  'hatch run test:run',
  'hatch run test',
  'nox',
  'pdm run test',
  'pipenv run test',
  'make test',
];
const NOTHING_STATED: Statement = { invocation: null, needs: { lines: [] }, recipes: [] };

export interface TestPlan {
  /** Null when there are no tests, or when Redgreen cannot read the `test` setting. */
  readonly invocation: Invocation | null;
  /** The runner and its plugins, where they are not part of Python. */
  readonly runners: readonly string[];
  readonly needs: Needs;
  /** What the command was followed through. */
  readonly recipes: readonly Recipe[];
}

interface Statement extends Omit<TestPlan, 'runners'> {
  /** That of tox, nox or hatch, if the command does nothing outside it. */
  readonly environment?: Recipe;
}

/** `command` is the `test` setting. */
export async function planTests(subject: TestSubject, command: string | null): Promise<TestPlan> {
  const { environment, ...stated } = command === null ? await findStatement(subject) : await read(subject, command);
  const isConventional = !stated.invocation && (command === null || environment !== undefined);
  const found = isConventional ? await conventionalInvocation(subject, stated.needs, environment) : stated.invocation;
  if (!found) return { ...stated, runners: /\bpytest\b/.test(command ?? '') ? ['pytest'] : [] };

  const isUnset = ({ text }: Word): boolean =>
    stated.recipes.length === 0 || !Object.hasOwn(subject.env, text.split('=', 1)[0] ?? '');
  const invocation = { ...found, variables: found.variables.filter(isUnset) };
  const { runners, variables } = await additionsFor(subject, invocation, stated.needs, isConventional);
  return { ...stated, runners, invocation: { ...invocation, variables: [...variables, ...invocation.variables] } };
}

/** What a runner needs that the project may not have written down. A command that it states is presumed complete. */
async function additionsFor(
  subject: TestSubject,
  invocation: Invocation,
  needs: Needs,
  isConventional: boolean,
): Promise<{ runners: string[]; variables: Word[] }> {
  const { runner, program, args } = invocation;
  if (runner === 'django') {
    const mayLackSettings = isConventional || program === 'django';
    return { runners: ['django'], variables: mayLackSettings ? await djangoVariables(subject, invocation) : [] };
  }
  if (runner !== 'pytest') return { runners: [], variables: [] };
  const options = [...invocation.variables, ...args].map(({ text }) => text).join(' ');
  const settings = await readPytestSettings(subject);
  const usesDjango = declares(subject, needs, isConventional ? /^(?:pytest-)?django/ : /^pytest-django$/);
  const lacksSettings = usesDjango && !(await configuresDjango(subject, settings));
  const variables = lacksSettings ? await djangoVariables(subject, invocation) : [];
  const plugins = pluginsFor(`${settings}\n ${options} ${subject.env.PYTEST_ADDOPTS ?? ''}`);
  return { runners: ['pytest', ...plugins, ...(variables.length > 0 ? ['pytest-django'] : [])], variables };
}

/** The first of the usual commands that leads to a runner, or else the first that has an environment. */
async function findStatement(subject: TestSubject): Promise<Statement> {
  if (subject.tests.length === 0) return NOTHING_STATED;
  const hatch = `${JSON.stringify(subject.pyproject.tool.hatch)}${await readText(subject.files, 'hatch.toml')}`;
  let fallback: Statement | undefined;
  for (const command of USUAL_COMMANDS.filter((it) => it !== 'hatch test' || hatch.includes('hatch-test'))) {
    const statement = await read(subject, command);
    if (statement.invocation) return statement;
    if (statement.environment && statement.needs.lines.length > 0) fallback ??= statement;
  }
  return fallback ?? NOTHING_STATED;
}

/**
 * A command can be read if all that it does is to start one runner. tox, nox and hatch could not run at all without a
 * network, so whatever else they would start is left out.
 */
async function read(subject: TestSubject, command: string): Promise<Statement> {
  const { calls, recipes, needs: added } = await unwrap(subject, command);
  const found = await Promise.all(calls.map((call) => invocationOf(subject, call)));
  const outside = found.filter((_, index) => !calls[index]?.recipes.some((recipe) => recipe.needs));
  const [first = null, second] = found.filter((it) => it !== null);
  const environment = recipes.find((recipe) => recipe.needs);
  const { lines = [], byPython = [] } = environment?.needs ?? {};
  // An install reaches only the package registries, so one address would fail all of it.
  const complete = (own: readonly string[]): string[] => [...own, ...added].filter((line) => !line.includes('://'));
  return {
    invocation: outside.includes(null) || second ? null : first,
    environment: outside.length === 0 ? environment : undefined,
    needs: { lines: complete(lines), byPython: new Map([...byPython].map(([minor, own]) => [minor, complete(own)])) },
    recipes,
  };
}

async function conventionalInvocation(
  subject: TestSubject,
  needs: Needs,
  environment?: Recipe,
): Promise<Invocation | null> {
  const command = await conventionalCommand(subject, needs);
  const invocation = command === null ? null : (await read(subject, command)).invocation;
  // A relative path in a variable is right only in the folder that it was written for.
  const applies = (environment?.folder ?? '.') === invocation?.folder;
  return invocation && { ...invocation, variables: applies ? assignmentsOf(environment?.variables) : [] };
}

/** The variables that name Django's settings, unless something names them already. */
async function djangoVariables(
  subject: TestSubject,
  { folder, program, variables, args }: Invocation,
): Promise<Word[]> {
  const given = [...Object.keys(subject.env), ...[...variables, ...args].map(({ text }) => text.split('=', 1)[0])];
  if (given.some((name) => name === SETTINGS_VARIABLE || name === '--settings' || name === '--ds')) return [];
  const settings = await findSettings(subject, findManage(subject.paths, subject.tests));
  if (!settings || (program.endsWith('.py') && !settings.isOverride)) return [];
  return assignmentsOf(settingsVariables(settings, folder));
}
