import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../../../lib/usage-error.ts';
import type { Diagnosis } from '../../../store/readiness.ts';
import { GitError } from '../../../workspace/git.ts';
import { AccessLost, apiErrorOf, explainBlock, isTransient, orNull, rateLimitOf } from '../api/errors.ts';

const POLL_MS = { first: 100, longest: 3000 };

/** One line of the report. What was not seen is `skipped`, and never `ok`. */
export interface Line extends Pick<Diagnosis, 'subject' | 'finding' | 'cure' | 'detail'> {
  readonly status: Diagnosis['status'] | 'skipped';
}

/** `next` is what later checks build on. Without it they are skipped. */
export type Result<Next = never> = Omit<Line, 'subject'> & { readonly next?: Next };

export function ok<Next = never>(finding: string, next?: Next): Result<Next> {
  return { status: 'ok', finding, next };
}

export function warning(finding: string, cure: string): Result {
  return { status: 'warning', finding, cure };
}

export function problem(finding: string, cure: string, detail?: string): Result {
  return { status: 'problem', finding, cure, detail };
}

export function skipped(finding: string): Result {
  return { status: 'skipped', finding };
}

export const REPORT_IT = 'Run the self-test again. If this stays, paste this report into a bug report.';

/** Takes the place of what a check did not produce. */
export class Blocked {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** Runs checks one after another, and keeps a line for each, whatever it throws. */
export class Checklist {
  readonly lines: Line[] = [];
  readonly #signal: AbortSignal;
  readonly #onCheck: (subject: string) => void;

  constructor(signal: AbortSignal, onCheck: (subject: string) => void) {
    this.#signal = signal;
    this.#onCheck = onCheck;
  }

  async check<Input, Next>(
    subject: string,
    input: Input | Blocked,
    act: (input: Input) => Result<Next> | Promise<Result<Next>>,
  ): Promise<Next | Blocked> {
    try {
      this.#signal.throwIfAborted();
      if (input instanceof Blocked) return this.#skip(subject, input);
      this.#onCheck(subject);
      const { next, ...line } = await act(input);
      this.lines.push({ subject, ...line });
      if (next !== undefined) return next;
    } catch (error) {
      if (this.#signal.aborted) return this.#skip(subject, new Blocked('The self-test was interrupted.'));
      this.lines.push({ subject, ...explain(error) });
    }
    return new Blocked(`"${subject}" has to pass first.`);
  }

  #skip(subject: string, blocked: Blocked): Blocked {
    this.lines.push({ subject, ...skipped(blocked.reason) });
    return blocked;
  }
}

export function explain(error: unknown): Result {
  const [limit, apiError] = [rateLimitOf(error), apiErrorOf(error)];
  const message = apiError?.message ?? (error instanceof Error ? error.message : String(error));
  if (limit) return problem(limit.message, `Run the self-test again after ${limit.until.toISOString()}.`);
  if (error instanceof UsageError) return { status: 'problem', finding: message };
  const block = explainBlock(error);
  if (block) return { status: 'problem', finding: block, detail: message };
  if (error instanceof AccessLost) return problem(message, "Check the App's installation on GitHub.");
  if (isTransient(error) || error instanceof GitError) {
    const cure = "Check GitHub's status page, and this machine's network, proxy and certificates.";
    return problem(`${error instanceof GitError ? 'git' : 'A request to GitHub'} failed.`, cure, message);
  }
  if (!apiError) return problem('Redgreen did not expect what happened.', REPORT_IT, message);
  const cure = apiError.status === 403 ? "Check the owner's policies for Apps." : REPORT_IT;
  return problem(`GitHub answered ${apiError.status}.`, cure, message);
}

export interface Patience {
  /** How long GitHub, or the server, may take to show something. */
  readonly waitMs: number;
  readonly signal: AbortSignal;
}

/** Looks until it sees something, since GitHub shows a write only after a while. Returns null when the time is up. */
export async function waitFor<T>(
  { waitMs, signal }: Patience,
  look: () => Promise<T | false | null | undefined>,
): Promise<T | null> {
  const deadline = performance.now() + waitMs;
  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 2, POLL_MS.longest)) {
    const seen = await orNull(look(), 404);
    if (seen) return seen;
    if (performance.now() >= deadline) return null;
    await sleep(pause, null, { signal });
  }
}

export function within({ waitMs }: Patience): string {
  return `within ${Math.ceil(waitMs / 1000)} s`;
}
