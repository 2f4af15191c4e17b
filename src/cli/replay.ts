import { join } from 'node:path';
import { createLog } from '../app/log.ts';
import { secretsOf } from '../app/secrets.ts';
import { openTaskRuntime, runnerDeps } from '../app/task-runtime.ts';
import { localEnvPath, localVariables } from '../config/env-file.ts';
import { readEnvironment, type Variables } from '../config/environment.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import type { RunnerDeps } from '../core/runner/deps.ts';
import type { Settings } from '../core/task/settings.ts';
import { type Campaign, type CampaignParts, runCampaign, runsOf } from '../features/replay/campaign.ts';
import { casesOf, findFixes } from '../features/replay/commits.ts';
import { Journal } from '../features/replay/journal.ts';
import { describeCommit } from '../features/replay/messages.ts';
import { Replayer } from '../features/replay/replayer.ts';
import type { PastCommit, ReplayEnd } from '../features/replay/types.ts';
import { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { ProgressBar } from '../hosts/terminal/progress-bar.ts';
import { redact } from '../lib/redact.ts';
import { UsageError } from '../lib/usage-error.ts';
import { Git } from '../workspace/git.ts';
import { settingsOf, untilInterrupted } from './local.ts';
import { type ReplayOptions, readChoices, readIssues, requirePrices, resolveCommit } from './replay-options.ts';
import { showPreview, showResult, watcherFor } from './replay-output.ts';

const EXIT_CODES: Record<ReplayEnd, number> = { finished: 0, errored: 1, capped: 3, interrupted: 130 };

/** Runs the pipeline on a local repository's past fixes, and compares the results. Gives the exit code. */
export function replay(named: readonly string[], options: ReplayOptions, signal: AbortSignal): Promise<number> {
  return untilInterrupted(signal, replayFixes(named, options, signal));
}

async function replayFixes(named: readonly string[], options: ReplayOptions, signal: AbortSignal): Promise<number> {
  const { count, models, learnings, cap } = readChoices(named, options);
  const variables = localVariables(process.env);
  const [environment, catalog] = [readEnvironment(variables), catalogWith(models, variables)];
  const repository = await LocalRepository.open(options.repo);
  // The head's settings hold for every case: they say how the repository is to be worked on today.
  const settings = await settingsOf(repository, environment, catalog);
  if (cap.usd !== null) requirePrices(catalog, models, Object.values(settings.models));
  const chosen: string[] = [];
  for (const name of named) chosen.push(await resolveCommit(new Git(repository.gitDir), name));

  const log = createLog(variables.LOG_LEVEL ? environment.logLevel : 'error', secretsOf(environment, catalog));
  await using runtime = await openTaskRuntime({
    environment,
    envFile: localEnvPath(process.env),
    log,
    warn: console.warn,
  });
  const parts = runnerDeps(runtime, environment, catalog);
  using _mirror = parts.mirrors.hold(repository.id);
  const configured = models.length > 0 ? null : catalog.primary.name;
  const names = configured === null ? models : [configured];
  const campaign: Campaign = {
    repositoryId: repository.id,
    commits: await gather(repository, parts, { chosen, count, settings, issues: options.issues }, signal),
    contenders: names.flatMap((model) => learnings.map((isOn) => ({ model, learnings: isOn }))),
    configured,
    cap,
  };
  const journal = await Journal.open(join(environment.dataDir, 'replays', `${repository.id}.jsonl`), console.warn);
  await using replayer = new Replayer(parts, { repositoryId: repository.id, mirror: parts.mirrors.of(repository.id) });
  const isPreview = options.dryRun || options.check;
  return await (isPreview ? preview : run)(campaign, { replayer, journal, signal }, options);
}

type Means = Omit<CampaignParts, 'watcher' | 'replayer'> & { readonly replayer: Replayer };

async function run(campaign: Campaign, means: Means, { fresh, json = false }: ReplayOptions): Promise<number> {
  const runs = runsOf(campaign, means.journal);
  if (fresh) for (const each of runs) await means.journal.reset(each);
  const bar = new ProgressBar(process.stderr, runs.length);
  const result = await runCampaign(campaign, { ...means, watcher: watcherFor(bar) }).finally(() => bar.clear());
  console.log(showResult(campaign, result, json));
  return EXIT_CODES[result.end];
}

async function preview(campaign: Campaign, means: Means, options: ReplayOptions): Promise<number> {
  const { replayer, journal, signal } = means;
  const faults = await check(options.check ? campaign.commits : [], replayer, signal);
  const runs = runsOf(campaign, journal).map((each) => (options.fresh ? { ...each, result: null } : each));
  console.log(showPreview(campaign, runs, faults, options.json ?? false));
  return EXIT_CODES[signal.aborted ? 'interrupted' : 'finished'];
}

/** Each model is found as `AGENT_MODEL` would find it, and joins those that can be picked by name. */
function catalogWith(models: readonly string[], variables: Variables): ModelCatalog {
  const catalog = readModelCatalog(models[0] ? { ...variables, AGENT_MODEL: models[0] } : variables);
  const added = models.map((name) => [name, readModelCatalog({ ...variables, AGENT_MODEL: name }).primary] as const);
  return { ...catalog, named: new Map([...catalog.named, ...added]) };
}

interface Selection {
  /** Empty for the latest `count` fixes. */
  readonly chosen: readonly string[];
  readonly count: number;
  readonly settings: Settings;
  readonly issues: string | undefined;
}

async function gather(
  repository: LocalRepository,
  parts: RunnerDeps,
  selection: Selection,
  signal: AbortSignal,
): Promise<PastCommit[]> {
  const { chosen, count, settings } = selection;
  const mirror = parts.mirrors.of(repository.id);
  signal.throwIfAborted();
  if (!(await repository.copyTo(mirror))) throw new UsageError("The repository's HEAD moved. Run the command again.");
  for (const commit of chosen) {
    signal.throwIfAborted();
    if (!(await mirror.history.has(commit))) await mirror.fetchCommit({ url: repository.gitDir }, commit);
  }
  const commits = chosen.length > 0 ? chosen : await findFixes(mirror, repository.head, settings, count, signal);
  if (commits.length === 0) {
    throw new UsageError('No recent commit changes source and tests together. Name commits, or deepen the clone.');
  }
  const [issues, tasks] = [
    await readIssues(selection.issues, commits),
    await parts.store.tasks.inThread(repository.id),
  ];
  const cases = await casesOf(mirror, commits, { settings, issues, tasks }, signal);
  return cases.map((each) => ({ ...each, subject: redact(each.subject, parts.secrets) }));
}

async function check(
  commits: readonly PastCommit[],
  replayer: Replayer,
  signal: AbortSignal,
): Promise<Map<string, string | null>> {
  const bar = new ProgressBar(process.stderr, commits.length);
  const faults = new Map<string, string | null>();
  try {
    for (const [done, commit] of commits.entries()) {
      bar.begin(done, describeCommit(commit));
      faults.set(commit.fix, await replayer.check(commit, signal));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    bar.clear();
  }
  return faults;
}
