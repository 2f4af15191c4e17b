// The two long-running commands. Only this file reads the process's environment and working folder for them.

import { once } from 'node:events';
import { flushCompileCache } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { serverEnvPath } from '../config/env-file.ts';
import { type App, createApp } from './app.ts';
import type { AppDeps } from './app-context.ts';
import { type AppSettings, hasApp, readServerSettings } from './server-settings.ts';

const SETTINGS_POLL_MS = 2000;

export interface ServeOptions {
  readonly worker: boolean;
}

/** Serves webhooks and pages, and runs workers unless they are turned off, until the signal aborts. */
export async function serve({ worker }: ServeOptions, signal: AbortSignal): Promise<number> {
  await using app = await createApp(processDeps(worker ? 'all' : 'server', signal));
  console.log(
    app.setupUrl
      ? `No GitHub App is set up yet. Open this link, which works once:\n\n  ${app.setupUrl}\n`
      : `Redgreen is listening on ${app.url}`,
  );
  await untilStopped(app, signal);
  return 0;
}

/** Runs only workers, on a database that is shared with a server, until the signal aborts. */
export async function worker(signal: AbortSignal): Promise<number> {
  const deps = processDeps('worker', signal);
  await using app = await createApp(deps);
  if (!hasApp(deps.settings)) console.log('No GitHub App is set up yet. This worker starts once `.env` names one.');
  const settings = await waitForGitHubApp(signal);
  if (settings) {
    await app.connect(settings);
    console.log(`Redgreen is working on up to ${settings.environment.concurrency} tasks at once`);
  }
  await untilStopped(app, signal);
  return 0;
}

function processDeps(role: AppDeps['role'], signal: AbortSignal): AppDeps {
  const envFile = serverEnvPath(process.cwd());
  return { role, settings: readServerSettings(), envFile, reloadSettings: readServerSettings, signal };
}

/** Waits for the set-up page to save an App's settings. Returns null if the signal aborts first. */
async function waitForGitHubApp(signal: AbortSignal): Promise<AppSettings | null> {
  do {
    const settings = readServerSettings();
    if (hasApp(settings)) return settings;
  } while (await sleep(SETTINGS_POLL_MS, true, { signal }).catch(() => false));
  return null;
}

async function untilStopped({ log }: App, signal: AbortSignal): Promise<void> {
  // Save the compile cache now, because Node saves it only at a clean exit.
  flushCompileCache();
  if (!signal.aborted) await once(signal, 'abort');
  log.info('Stopping');
}
