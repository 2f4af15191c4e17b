import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { runnerDeps } from '../app/task-runtime.ts';
import { localVariables } from '../config/env-file.ts';
import { readEnvironment, type Variables } from '../config/environment.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import { type IssueText, type ReplayChoices, replayFixes } from '../features/replay/command.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { oneLine, shortSha } from '../lib/format.ts';
import { UsageError } from '../lib/usage-error.ts';
import { Git } from '../workspace/git.ts';
import { readIssueText } from './input.ts';
import { openLocalRuntime, settingsOf } from './local.ts';

const DEFAULT_COUNT = 10;
const MAX_CASES = 500;
const ISSUE_FILE = /^([0-9a-f]{7,64})\.(?:md|txt)$/i;
const LEARNING_MODES = new Map([
  ['on', [true]],
  ['off', [false]],
  ['both', [true, false]],
]);

export interface ReplayOptions {
  readonly repo: string;
  readonly count?: string;
  readonly issues?: string;
  readonly model?: readonly string[];
  readonly learnings: string;
  readonly maxUsd?: string;
  readonly maxTokens?: string;
  readonly fresh?: boolean;
  readonly json?: boolean;
  readonly dryRun?: boolean;
  readonly check?: boolean;
}

/** Checks the options, and then replays a local repository's past fixes. Returns the exit code. */
export async function replay(revs: readonly string[], options: ReplayOptions, signal: AbortSignal): Promise<number> {
  const choices = readChoices(revs, options);
  const variables = localVariables(process.env);
  const [environment, catalog] = [readEnvironment(variables), catalogWith(choices.models, variables)];
  const repository = await LocalRepository.open(options.repo);
  // The head's settings apply to every case: they say how the repository is worked on today.
  const settings = await settingsOf(repository, environment, catalog);
  if (choices.cap.usd !== null) requirePrices(catalog, choices.models, Object.values(settings.models));
  const commits: string[] = [];
  for (const name of revs) commits.push(await resolveCommit(new Git(repository.gitDir), name));

  await using runtime = await openLocalRuntime(variables, environment, catalog);
  const request = {
    ...choices,
    repository,
    settings,
    commits,
    configuredModel: catalog.primary.name,
    journalFile: join(environment.dataDir, 'replays', `${repository.id}.jsonl`),
    readIssues: (fixes: readonly string[]) => readIssues(options.issues, fixes),
  };
  return await replayFixes(request, runnerDeps(runtime, environment, catalog), signal);
}

export function readChoices(revs: readonly string[], options: ReplayOptions): ReplayChoices {
  if (revs.length > 0 && options.count !== undefined) throw new UsageError('Name commits or give --count, not both.');
  if (revs.length > MAX_CASES) throw new UsageError(`Name at most ${MAX_CASES} commits.`);
  const count = Number(options.count ?? DEFAULT_COUNT);
  if (!Number.isInteger(count) || count < 1 || count > MAX_CASES) {
    throw new UsageError(`--count must be a whole number from 1 to ${MAX_CASES}.`);
  }
  const learnings = LEARNING_MODES.get(options.learnings.trim().toLowerCase());
  if (!learnings) throw new UsageError('--learnings must be on, off or both.');
  const models = [...new Set((options.model ?? []).flatMap((list) => list.split(',')).map((name) => name.trim()))];
  if (models.includes('')) throw new UsageError('--model needs a name, as your endpoint or your models file has it.');
  const cap = { usd: parseAmount('--max-usd', options.maxUsd), tokens: parseAmount('--max-tokens', options.maxTokens) };
  const mode = options.check ? 'check' : options.dryRun ? 'dry-run' : 'run';
  return { count, models, learnings, cap, mode, isFresh: options.fresh ?? false, isJson: options.json ?? false };
}

function parseAmount(option: string, text: string | undefined): number | null {
  if (text === undefined) return null;
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) throw new UsageError(`${option} must be a number above 0, in digits.`);
  return value;
}

/** Resolves each model as `AGENT_MODEL` would, and adds it to the models that can be picked by name. */
export function catalogWith(models: readonly string[], variables: Variables): ModelCatalog {
  const catalog = readModelCatalog(models[0] ? { ...variables, AGENT_MODEL: models[0] } : variables);
  const added = models.map((name) => [name, readModelCatalog({ ...variables, AGENT_MODEL: name }).primary] as const);
  return { ...catalog, named: new Map([...catalog.named, ...added]) };
}

/** Throws if a model that the replay would use has no price, since it would never reach a cap in dollars. */
export function requirePrices(catalog: ModelCatalog, models: readonly string[], chosen: readonly string[]): void {
  const named = (names: readonly string[]): ModelCatalog['primary'][] =>
    names.flatMap((name) => catalog.named.get(name) ?? []);
  const configured = [catalog.primary, catalog.fallback, catalog.escalation, ...catalog.stages.values()];
  const used = models.length > 0 ? named(models) : [...configured, ...named(chosen)];
  const unpricedModel = used.find((model) => model?.price === null);
  if (unpricedModel) {
    throw new UsageError(
      `--max-usd needs the price of ${unpricedModel.name}. Give it one in the models file, or use --max-tokens.`,
    );
  }
}

/** Resolves a revision in the user's repository to a commit that has a parent. */
export async function resolveCommit(git: Git, name: string): Promise<string> {
  const find = async (revision: string): Promise<string> =>
    (await git.attempt(['rev-parse', '--verify', '--quiet', '--end-of-options', revision])).stdout.toString().trim();
  const commit = await find(`${name.trim()}^{commit}`);
  if (!/^[0-9a-f]+$/.test(commit)) {
    throw new UsageError(`${oneLine(name)} is not one commit of the repository. Name one as git log shows it.`);
  }
  if (!(await find(`${commit}^`))) {
    throw new UsageError(`${shortSha(commit)} has no parent to start from. Name a later commit, or deepen the clone.`);
  }
  return commit;
}

/** Reads the issue texts in a folder, by commit. Each is in a file named after the start of its commit's id. */
export async function readIssues(
  folder: string | undefined,
  commits: readonly string[],
): Promise<Map<string, IssueText>> {
  const issues = new Map<string, IssueText>();
  if (folder === undefined) return issues;
  const remedy = 'Give --issues a folder with a file for each commit, named like 1a2b3c4.md.';
  const names = (await readdir(folder).catch(() => [])).filter((name) => ISSUE_FILE.test(name)).sort();
  if (names.length === 0) throw new UsageError(`${folder} holds no issue text. ${remedy}`);
  for (const commit of commits) {
    const name = names.find((each) => commit.startsWith(each.replace(ISSUE_FILE, '$1').toLowerCase()));
    if (!name) continue;
    const file = join(folder, name);
    const issue = await readIssueText('replay', undefined, file).catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(`${file} is empty, unreadable or over 100 KB. Put the issue's title and text in it.`);
    });
    issues.set(commit, issue);
  }
  return issues;
}
