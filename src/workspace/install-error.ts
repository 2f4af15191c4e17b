import type { Failure } from '../core/task/evidence.ts';
import type { FailedStep } from '../languages/session.ts';
import { oneLine } from '../lib/format.ts';
import { shorten } from '../lib/text.ts';

/** A pip command lists every requirement. */
const MAX_COMMAND_CHARS = 100;

/** Thrown from wherever a stage needs a checkout. The runner makes it that stage's failure. */
export class InstallError extends Error {
  override readonly name = 'InstallError';
  readonly failure: Failure;
  readonly refusedHosts: readonly string[];
  /** Null when a runtime cannot be had, so that no command ran. The message then holds the remedy. */
  readonly command: string | null;

  constructor(type: Failure['type'], what: string, step?: FailedStep) {
    super(step ? `${what}: \`${shorten(oneLine(step.command), MAX_COMMAND_CHARS)}\` failed.` : what);
    this.command = step?.command ?? null;
    this.refusedHosts = step?.refusedHosts ?? [];
    const hosts = this.refusedHosts.join(', ');
    const hint = hosts && ` It was refused access to ${hosts}, which the operator can allow in \`AGENT_EGRESS_ALLOW\`.`;
    this.failure = {
      type,
      summary: this.message + hint,
      detail: step?.output ?? '',
      fingerprint: step ? `${what}: ${step.command}` : what,
      frozenPassed: false,
    };
  }
}
