// Takes commands from CI's steps, but only where they add to what is detected. None of them becomes `setup`, which
// has a network and would have to run again for every commit.
import type { Service, Settings } from '../../core/task/settings.ts';
import { detectProject } from '../../languages/detect.ts';
import { commandIn } from '../../languages/folders.ts';
import { parseLine } from '../../languages/shell-line.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { TestStep } from './facts.ts';
import { withoutWrapper } from './scripts.ts';

const MAX_TRIED_COMMANDS = 3;
const MAX_STEPS = 3;

const SCRIPT = '(?:(?:npm|yarn|pnpm|bun)(?: run| run-script)?|make) ';
const TOOL = '(?:(?:yarn|pnpm) )?';
const GENERATES = new RegExp(
  String.raw`^(?:${SCRIPT}(?:(?:db|prisma|graphql|gql|proto)[:-])?(?:generate|codegen)$|${TOOL}(?:prisma generate|graphql-codegen|svelte-kit sync|nux[it] prepare)\b|(?:\S*manage\.py|django-admin) compilemessages|pybabel compile)`,
);
const BUILDS = new RegExp(`^${SCRIPT}(?:build|compile)$`);
const MIGRATES = new RegExp(
  String.raw`^(?:${SCRIPT}(?:[\w:-]*migrat(?:e|ions?)(?:[:-](?:up|run|latest|deploy|test|ci|db))*|db:push)$|${TOOL}(?:prisma (?:migrate deploy|db push)|knex migrate:latest|sequelize(?:-cli)? db:migrate|drizzle-kit (?:migrate|push))\b|(?:alembic|flask db) upgrade)`,
);
/** `uv run` and its like install what is missing, and there is no network. The environment is on the path anyway. */
const INSTALLING_WRAPPER = /^(?:uv|poetry|pipenv|pdm) run (?:--(?:locked|frozen|no-sync) )*(?!-)/;

/** `files` and `steps` are those of one project's folder, and `settings` name no command for it. */
export async function commandsFromCi(
  files: TreeFiles,
  settings: Settings,
  steps: readonly TestStep[],
): Promise<(Pick<Settings, 'test' | 'before_test'> & { readonly file: string }) | null> {
  const better = await findBetterTests(files, settings, steps);
  const step = better ?? steps[0];
  if (!step) return null;
  // Detection finds the builds that its own test command needs. A server is migrated each time that it starts.
  const patterns = [GENERATES, ...(better ? [BUILDS] : []), ...(settings.services?.some(isDatabase) ? [] : [MIGRATES])];
  const isNeeded = (line: string): boolean =>
    copiesExample(line, files) || patterns.some((pattern) => pattern.test(withoutWrapper(line)));
  return { file: step.file, test: better?.command ?? null, before_test: attempting(earlierOf(step).filter(isNeeded)) };
}

/** Has the last database server to start run CI's migrations, since all the others are ready by then. */
export function withMigrations(services: readonly Service[], steps: readonly TestStep[]): Service[] {
  const migrations = attempting(
    steps.flatMap((step) =>
      earlierOf(step).flatMap((line) => (MIGRATES.test(withoutWrapper(line)) ? commandIn(step.folder, line) : [])),
    ),
  );
  const last = services.findLast(isDatabase);
  return services.map((it) =>
    it === last && it.use && migrations ? { ...it, init: it.init ? `${it.init} && ${migrations}` : migrations } : it,
  );
}

function isDatabase(service: Service): boolean {
  return service.use ? service.use !== 'redis' && service.start : false;
}

function earlierOf({ earlier }: TestStep): string[] {
  return earlier.map((line) => line.replace(INSTALLING_WRAPPER, ''));
}

/** Returns the first step that gives a result for each test, unless the detected command already does. */
async function findBetterTests(
  files: TreeFiles,
  settings: Settings,
  steps: readonly TestStep[],
): Promise<TestStep | null> {
  const reportsEachTest = async (test: string | null): Promise<boolean> => {
    const { testCommand, level } = await detectProject(files, { ...settings, projects: [], test });
    return testCommand !== null && level === 'test';
  };
  if (steps.length === 0 || (await reportsEachTest(null))) return null;
  for (const step of steps.slice(0, MAX_TRIED_COMMANDS)) {
    const command = step.command.replace(INSTALLING_WRAPPER, '');
    if (await reportsEachTest(command)) return { ...step, command };
  }
  return null;
}

/** Whether the line copies a tracked file to an untracked name in the checkout, as `cp .env.example .env` does. */
function copiesExample(line: string, { entries }: TreeFiles): boolean {
  const words = parseLine(line)?.[0]?.map(({ text }) => text.replace(/^\.\//, '')) ?? [];
  const [program, from, to, ...more] = words.filter((word) => !/^-[fnv]+$/.test(word));
  if (program !== 'cp' || !to || more.length > 0 || /^[/~-]|\.\.|^\.?$|\/$/.test(to)) return false;
  return entries.some(({ path }) => path === from) && !entries.some(({ path }) => `${path}/`.startsWith(`${to}/`));
}

/** A step may need something that only CI has. The tests then still run, and show whether they needed the step. */
function attempting(lines: readonly string[]): string | null {
  return (
    [...new Set(lines)]
      .slice(0, MAX_STEPS)
      .map((line) => `( ${line} || true )`)
      .join(' && ') || null
  );
}
