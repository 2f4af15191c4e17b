import { unescape as decode } from 'node:querystring';
import { destination, type Logger, pino } from 'pino';
import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import { redact } from '../lib/redact.ts';

const QUIET_MS = 10_000;

/** Logs JSON lines to standard error. `secrets` is read at each write, so those that set-up adds later are masked too. */
export function createLog(level: string, secrets: readonly string[]): Logger {
  const hooks = { streamWrite: (line: string): string => redact(line, secrets) };
  return pino({ level, base: null, hooks, serializers: { err: describeError } }, destination({ fd: 2, sync: true }));
}

/** Logs an error that repeats on every poll at most once in a while, with a count of those that were skipped. */
export function logSparingly(log: Logger, message: string): (error: unknown) => void {
  let [quietUntil, skipped] = [0, 0];
  return (error) => {
    if (performance.now() < quietUntil) skipped++;
    else {
      log.error({ err: error, ...(skipped > 0 && { skipped }) }, message);
      [quietUntil, skipped] = [performance.now() + QUIET_MS, 0];
    }
  };
}

/** Picks the fields of an error that are safe to log. An HTTP client's error carries the whole request. */
function describeError(error: unknown): unknown {
  // The queue reports copies of errors, which are plain objects.
  if (!(error instanceof Error)) return String(error instanceof Object && 'message' in error ? error.message : error);
  return {
    type: error.name,
    message: error.message,
    stack: error.stack,
    cause: error.cause && describeError(error.cause),
  };
}

/** Returns the secrets that are masked in every log line, comment and transcript. */
export function secretsOf(environment: Environment, catalog: ModelCatalog | null): string[] {
  const { app, databasePassword, sonar, oauth, adminToken, runtimes } = environment;
  const mirrorPassword = URL.parse(runtimes?.mirror ?? '')?.password;
  const keys = [app?.privateKey, app?.webhookSecret, oauth?.clientSecret, adminToken, databasePassword, sonar?.token];
  if (mirrorPassword) keys.push(decode(mirrorPassword));
  return [...keys.filter((secret) => typeof secret === 'string'), ...(catalog?.secrets ?? [])];
}
