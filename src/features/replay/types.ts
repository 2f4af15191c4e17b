import { z } from 'zod';
import type { Settings } from '../../core/task/settings.ts';
import type { Brief } from '../../core/task/task.ts';
import { REPLAY_PREFIX } from '../../store/tasks.ts';
import type { RecallScope } from '../learning/recall-types.ts';

/** The scratch repository ids that a replay uses for its task and for its judge. */
export function replayIdsOf(repositoryId: string): Readonly<Record<'attempt' | 'judge', string>> {
  return { attempt: REPLAY_PREFIX + repositoryId, judge: `${REPLAY_PREFIX}${repositoryId}-judge` };
}

/**
 * A past fix that can be replayed. A replay runs the pipeline once on the old issue, from the commit before the fix,
 * and judges the result by the real fix's tests. `redgreen replay` and specialists' backtests both consist of replays.
 */
export interface ReplayCase {
  /** The commit that the task starts from. */
  readonly base: string;
  /** The commit or tree with the real fix and its tests. */
  readonly fix: string;
  readonly issue: Pick<Brief, 'title' | 'body' | 'labels'>;
  readonly settings: Settings;
}

/** A spending cap. Null means no limit. `usd` counts only the calls whose price is known. */
export interface Cap {
  readonly usd: number | null;
  readonly tokens: number | null;
}

export interface ReplayConditions {
  readonly recallScope: Extract<RecallScope, { type: 'replay' }>;
  /** One of `Models.names`, which then runs every stage. Null uses the models as configured. */
  readonly model: string | null;
  /** The cap for this run. It is checked before each call, so the last call may exceed it. */
  readonly cap: Cap;
}

export const replayResultSchema = z.object({
  /**
   * Only `judged` measures the model. `invalid` means that there are no hidden tests, so no model was called.
   * `capped`, `errored` and `interrupted` mean that the cap, an outage or the signal ended the run early.
   */
  status: z.enum(['judged', 'invalid', 'capped', 'errored', 'interrupted']),
  /** The task delivered a change that passes the hidden tests and breaks no other. */
  solved: z.boolean(),
  /** The task delivered a change with its own red-to-green proof. */
  proven: z.boolean(),
  /** Why it is not solved, as Markdown. Null when it is. */
  reason: z.string().nullable(),
  /** Null when some call's price is not known. */
  usd: z.number().nullable(),
  tokens: z.number(),
  /** The task's own time, without the judging. */
  minutes: z.number(),
});
export type ReplayResult = z.infer<typeof replayResultSchema>;

/** Why a past change cannot be replayed, or why a delivered change does not solve one. */
export type ReplayFailure =
  | { readonly type: 'no-tests' | 'no-code' | 'not-red-to-green' | 'timeout' | 'harness' | 'no-change' }
  | { readonly type: 'install' | 'incomplete'; readonly summary: string }
  | { readonly type: 'hidden' | 'broken'; readonly tests: readonly string[] }
  | { readonly type: 'exit'; readonly code: number };

/** A case that was found in a repository's history. */
export interface PastCommit extends ReplayCase {
  readonly subject: string;
  /** Where the issue's text is from. */
  readonly text: 'issue' | 'commit';
  /** The replayed task may recall only what was learned before this time. */
  readonly before: Date;
}

/** One row of the comparison. */
export interface Variant {
  readonly model: string;
  readonly learnings: boolean;
}

export interface ReplayRun extends Variant {
  readonly commit: PastCommit;
  /** Null until it has been tried. */
  readonly result: ReplayResult | null;
}

/** The totals of one variant. All but `unfinished` count only judged runs. */
export interface VariantSummary extends Variant, Pick<ReplayResult, 'usd' | 'tokens' | 'minutes'> {
  readonly cases: number;
  readonly solved: number;
  /** The runs that delivered a change with a proof, but did not solve the case. */
  readonly falselyProven: number;
  readonly unfinished: number;
}

export type ReplayEnd = 'finished' | 'capped' | 'errored' | 'interrupted';
