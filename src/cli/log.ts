import { destination, type Logger, pino } from 'pino';
import { redact } from '../report/redact.ts';

/** JSON lines on standard error. `secrets` is read at each write, so those that set-up adds later are masked too. */
export function createLog(level: string, secrets: readonly string[]): Logger {
  const hooks = { streamWrite: (line: string): string => redact(line, secrets) };
  return pino({ level, base: null, hooks, serializers: { err: describeError } }, destination({ fd: 2, sync: true }));
}

/** Errors of HTTP clients carry whole requests, which have no place in a log. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  return {
    type: error.name,
    message: error.message,
    stack: error.stack,
    cause: error.cause && describeError(error.cause),
  };
}
