import { LRUCache } from 'lru-cache';
import type { Requirement } from '../core/task/runtimes.ts';
import type { Settings } from '../core/task/settings.ts';
import { detectProject } from '../languages/detect.ts';
import { filesIn } from '../languages/folders.ts';
import type { Project } from '../languages/project.ts';
import { hashOf } from '../languages/trees.ts';
import type { TreeFiles } from '../lib/files.ts';
import { exactLine } from '../lib/format.ts';
import { shorten } from '../lib/text.ts';
import { commandsFromCi, withMigrations } from './ci/commands.ts';
import type { CiFacts } from './ci/facts.ts';
import { readCiFacts } from './ci/read.ts';
import { djangoVariables, findManifestStorage } from './django.ts';
import { findProjects } from './projects.ts';
import { findServices } from './services/find.ts';
import { readRequirements } from './versions/requirements.ts';

const MAX_SOURCE_CHARS = 200;
const CACHED_PLANS = 50;
const COLLECT_STATIC = '( python manage.py collectstatic --noinput --verbosity 0 || true )';

/** Where a setting that `agent.yml` leaves unset was read. */
export interface Source {
  /** As in `agent.yml`: `test`, `services`, `env`, `projects.web.test`. */
  readonly key: string;
  /** In brief, on one line. It is the repository's text. */
  readonly value: string;
  readonly file: string;
}

/** What a repository needs in order to be installed and tested. */
export interface EnvironmentPlan {
  /** `agent.yml`, with what it leaves unset filled in from the repository's other files. */
  readonly settings: Settings;
  readonly requirements: readonly Requirement[];
  readonly sources: readonly Source[];
  /** A sentence for each thing that the plan does without, such as a file that could not be read. */
  readonly warnings: readonly string[];
  /** What else CI demands of a pull request, one line each. It is the repository's text. */
  readonly checks: readonly string[];
}

/** Each of these fills in some settings, and sees what those before it have filled in. */
const FILLERS = [withProjects, withVariables, withServices, withDjangoVariables, withCommands, withStaticFiles];

/** Every stage of a task asks for the same plan. */
const cache = new LRUCache<string, EnvironmentPlan>({ max: CACHED_PLANS });

/** Reads the plan from the base commit's files, so that no change can alter how it is judged. It runs nothing. */
export async function planEnvironment(base: TreeFiles, settings: Settings): Promise<EnvironmentPlan> {
  const key = hashOf(base.entries, settings);
  const plan = cache.get(key) ?? (await readPlan(base, settings));
  cache.set(key, plan);
  return plan;
}

async function readPlan(base: TreeFiles, settings: Settings): Promise<EnvironmentPlan> {
  const facts = await readCiFacts(base);
  const { requirements, notes: warnings, checks } = facts;
  let plan: EnvironmentPlan = { settings, requirements, sources: [], warnings, checks };
  for (const fill of FILLERS) plan = await fill(plan, { base, facts, written: settings });
  return { ...plan, requirements: [...(await readRequirements(base, plan.settings)), ...plan.requirements] };
}

/** Detects a tree's project by that tree's own plan. A task must use its base commit's plan instead. */
export async function plannedProject(files: TreeFiles, settings: Settings): Promise<Project> {
  return detectProject(files, (await planEnvironment(files, settings)).settings);
}

interface Inputs {
  readonly base: TreeFiles;
  readonly facts: CiFacts;
  /** `agent.yml` alone. */
  readonly written: Settings;
}

async function withProjects(plan: EnvironmentPlan, { base, written }: Inputs): Promise<EnvironmentPlan> {
  const projects = namesCommands(written) ? [] : await findProjects(base);
  if (projects.length === 0) return plan;
  const sources = projects.map(({ path }) => source('projects', path, `${path}/`));
  return filled(plan, { projects }, sources);
}

async function withVariables(plan: EnvironmentPlan, { facts, written }: Inputs): Promise<EnvironmentPlan> {
  return adding(plan, facts, written);
}

async function withServices(plan: EnvironmentPlan, { base, facts, written }: Inputs): Promise<EnvironmentPlan> {
  if (namesCommands(written) || written.services !== null) return plan;
  const found = await findServices(base, facts);
  const sources = found.services.map(({ service, file }) => source('services', service.use, file));
  const services = withMigrations(
    found.services.map(({ service }) => service),
    facts.testSteps,
  );
  return {
    ...filled(adding(plan, found, written), { services }, sources),
    requirements: [...plan.requirements, ...found.requirements],
    warnings: [...plan.warnings, ...found.notes],
  };
}

async function withDjangoVariables(plan: EnvironmentPlan, { base, written }: Inputs): Promise<EnvironmentPlan> {
  if (namesCommands(written)) return plan;
  return adding(plan, await djangoVariables(base, Object.keys(plan.settings.env)), written);
}

async function withCommands(plan: EnvironmentPlan, { base, facts, written }: Inputs): Promise<EnvironmentPlan> {
  if (namesCommands(written)) return plan;
  const { projects } = plan.settings;
  const sources: Source[] = [];
  const commandsIn = async (
    path: string,
    keyPrefix: string,
  ): Promise<Partial<Pick<Settings, 'test' | 'before_test'>>> => {
    const steps = facts.testSteps.filter(({ folder }) => folder === path);
    const found = await commandsFromCi(filesIn(base, path), plan.settings, steps);
    if (!found) return {};
    const { file, ...commands } = found;
    for (const [key, line] of Object.entries(commands)) if (line) sources.push(source(keyPrefix + key, line, file));
    return commands;
  };
  if (projects.length === 0) return filled(plan, await commandsIn('.', ''), sources);
  const completed = [];
  for (const project of projects)
    completed.push({ ...project, ...(await commandsIn(project.path, `projects.${project.path}.`)) });
  return filled(plan, { projects: completed }, sources);
}

async function withStaticFiles(plan: EnvironmentPlan, { base, written }: Inputs): Promise<EnvironmentPlan> {
  const { before_test: earlier, projects } = plan.settings;
  if (namesCommands(written) || projects.length > 0 || earlier?.includes('collectstatic')) return plan;
  const file = await findManifestStorage(base);
  if (file === null) return plan;
  const before_test = earlier ? `${earlier} && ${COLLECT_STATIC}` : COLLECT_STATIC;
  return filled(plan, { before_test }, [source('before_test', COLLECT_STATIC, file)]);
}

/** Whoever wrote any of these has said how the repository is built and tested, and nothing is added to that. */
function namesCommands({ projects, setup, before_test, build, test, test_one, test_report }: Settings): boolean {
  return projects.length > 0 || [setup, before_test, build, test, test_one, test_report].some((it) => it !== null);
}

/** The sources name the variables without their values, which may be passwords. */
function adding(plan: EnvironmentPlan, found: Pick<CiFacts, 'env' | 'envFiles'>, written: Settings): EnvironmentPlan {
  const added = Object.entries(found.envFiles).filter(([name]) => !Object.hasOwn(written.env, name));
  const sources = [...Map.groupBy(added, ([, file]) => file)].map(([file, variables]) =>
    source('env', variables.map(([name]) => name).join(', '), file),
  );
  return filled(plan, { env: { ...plan.settings.env, ...found.env, ...written.env } }, sources);
}

function filled(plan: EnvironmentPlan, settings: Partial<Settings>, sources: readonly Source[]): EnvironmentPlan {
  return { ...plan, settings: { ...plan.settings, ...settings }, sources: [...plan.sources, ...sources] };
}

function source(key: string, value: string, file: string): Source {
  return { key, value: shorten(exactLine(value), MAX_SOURCE_CHARS), file };
}
