import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { createLogUpdate } from 'log-update';
import { createLog, secretsOf } from '../app/log.ts';
import { serverVariables } from '../config/env-file.ts';
import { type Environment, readEnvironment, type Variables } from '../config/environment.ts';
import { loadManifest } from '../config/manifest.ts';
import { type ModelCatalog, readModelCatalog } from '../config/models.ts';
import { GitHubApp } from '../hosts/github/api/app.ts';
import type { SelftestDeps } from '../hosts/github/selftest/context.ts';
import { hasPassed, reportJson, reportText } from '../hosts/github/selftest/report.ts';
import { runSelftest } from '../hosts/github/selftest/run.ts';
import { parseTarget } from '../hosts/github/selftest/target.ts';
import { UsageError } from '../lib/usage-error.ts';
import { openStore } from '../store/open.ts';
import { mirrorsFor } from '../workspace/mirror.ts';

export interface SelftestOptions {
  readonly yes?: boolean;
  readonly json?: boolean;
  readonly wait: string;
  readonly version: string;
}

const MAX_WAIT_SECONDS = 600;

/** Tries the App on a scratch repository, and prints the report. Returns the exit code, or throws after Ctrl-C. */
export async function selftest(typed: string, options: SelftestOptions, signal: AbortSignal): Promise<number> {
  const variables = serverVariables(process.env, process.cwd());
  const environment = readEnvironment(variables);
  const target = parseTarget(typed, environment.github.webUrl);
  const waitMs = parseWait(options.wait);
  if (!environment.app)
    throw new UsageError(
      "No GitHub App is set up here. Run this beside the server's .env, or run `redgreen serve` first.",
    );
  const repository = `${target.owner}/${target.repo}`;
  if (!options.yes) await confirm(repository, signal);

  const catalog = catalogIfAny(variables);
  const secrets = [...secretsOf(environment, catalog), ...channelOf(environment)];
  const log = createLog('silent', secrets);
  const status = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : null;
  const show = status ?? console.error;
  show('Preparing…');

  await using resources = new AsyncDisposableStack();
  const dataDir = await mkdtemp(join(tmpdir(), 'redgreen-selftest-'));
  resources.defer(() => rm(dataDir, { recursive: true, force: true }));
  const { store } = resources.use(
    await openStore({ dataDir, databaseUrl: null, onError: (error) => log.error(error) }),
  );
  const askToPress: SelftestDeps['askToPress'] = (url, until) => {
    status?.clear();
    return ask(
      `Open ${url} and press Retry.\nThe self-test then goes on by itself. To skip this, press Enter.\n`,
      until,
    );
  };
  const lines = await runSelftest({
    app: new GitHubApp(environment.app, environment.github, log),
    manifest: loadManifest(),
    modelNames: [...(catalog?.named.keys() ?? [])],
    mirror: mirrorsFor({ ...environment, dataDir }).of('scratch'),
    publicUrl: environment.publicUrl,
    onCheck: (subject) => show(`${subject}…`),
    askToPress: options.yes ? null : askToPress,
    ...{ target, environment, store, secrets, log, waitMs, signal },
  });
  status?.clear();
  console.error();

  const report = { repository, about: describe(environment, options.version), isInterrupted: signal.aborted, lines };
  console.log((options.json ? reportJson : reportText)(report, secrets));
  signal.throwIfAborted();
  return hasPassed(report) ? 0 : 1;
}

function parseWait(text: string): number {
  const seconds = Number(text);
  if (seconds >= 1 && seconds <= MAX_WAIT_SECONDS) return seconds * 1000;
  throw new UsageError(`Give --wait a number of seconds from 1 to ${MAX_WAIT_SECONDS}.`);
}

async function confirm(repository: string, signal: AbortSignal): Promise<void> {
  const effects = [
    `The self-test opens an issue and a pull request in ${repository}, and pushes a new branch, which may start its CI.`,
    'It then closes both and deletes the branch. It changes no other branch, and calls no model.',
  ].join('\n');
  if (!process.stdin.isTTY)
    throw new UsageError(`${effects}\nThere is no terminal to ask on. If that is a scratch repository, add --yes.`);
  const answer = await ask(`${effects}\nIs ${repository} a scratch repository? [y/N] `, signal);
  if (!/^y(es)?$/i.test(answer)) throw new UsageError('Nothing was done.');
}

/** Returns an empty answer when the input ends. The terminal keeps its usual mode, so that Ctrl-C raises a signal. */
async function ask(question: string, signal: AbortSignal): Promise<string> {
  using input = createInterface({ input: process.stdin, terminal: false, signal });
  process.stderr.write(question);
  const { value = '' } = await input[Symbol.asyncIterator]().next();
  signal.throwIfAborted();
  return value.trim();
}

/** No model is needed. Where one is set up, its keys are masked, and `agent.yml` may name it. */
function catalogIfAny(variables: Variables): ModelCatalog | null {
  try {
    return readModelCatalog(variables);
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}

/** Anyone who knows a smee channel's name can read its webhooks. */
function channelOf({ webhookProxyUrl }: Environment): string[] {
  return webhookProxyUrl ? [webhookProxyUrl, new URL(webhookProxyUrl).pathname] : [];
}

function describe(
  { github }: Environment,
  redgreen: string,
): Record<'redgreen' | 'node' | 'platform' | 'github', string> {
  const { hostname } = new URL(github.webUrl);
  const hosted = hostname.endsWith('.ghe.com') ? 'GHE.com' : 'GitHub Enterprise Server';
  const platform = `${process.platform} ${process.arch}`;
  return { redgreen, node: process.versions.node, platform, github: hostname === 'github.com' ? hostname : hosted };
}
