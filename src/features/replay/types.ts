import { z } from 'zod';
import type { Settings } from '../../core/task/settings.ts';
import type { Brief } from '../../core/task/task.ts';
import { REPLAY_PREFIX } from '../../store/tasks.ts';
import type { RecallScope } from '../learning/recall-types.ts';

/** The ids under which a replay of a repository keeps its attempt and its judge. */
export function replayIdsOf(repositoryId: string): Readonly<Record<'attempt' | 'judge', string>> {
  return { attempt: REPLAY_PREFIX + repositoryId, judge: `${REPLAY_PREFIX}${repositoryId}-judge` };
}

/** Something that was once fixed. */
export interface ReplayCase {
  /** The commit that the task starts from. */
  readonly base: string;
  /** The commit or tree that holds the real fix and its tests. */
  readonly fix: string;
  readonly issue: Pick<Brief, 'title' | 'body' | 'labels'>;
  readonly settings: Settings;
}

/** Null where there is no limit. Dollars count the calls whose price is known. */
export interface Cap {
  readonly usd: number | null;
  readonly tokens: number | null;
}

/** The conditions under which a case is tried. */
export interface ReplayConditions {
  readonly recallScope: Extract<RecallScope, { type: 'replay' }>;
  /** One of `Models.names`, which then does every stage alone. Null uses the models as configured. */
  readonly model: string | null;
  /** For this one run. It is checked before each call, so the last call may pass it. */
  readonly cap: Cap;
}

export const replayResultSchema = z.object({
  /**
   * Only `judged` says anything of the model. `invalid`: there are no hidden tests, and no model was asked. `capped`,
   * `errored` and `interrupted`: the cap, an outage or the signal cut the run short.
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

/** Why a past change is no case, or why a delivered change does not solve one. */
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
  /** Nothing learned from this moment on may be recalled. */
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

/** Over a contender's judged runs, but for `unfinished`. */
export interface VariantSummary extends Variant, Pick<ReplayResult, 'usd' | 'tokens' | 'minutes'> {
  readonly cases: number;
  readonly solved: number;
  /** Delivered with a proof, and not solved. */
  readonly falselyProven: number;
  readonly unfinished: number;
}

export type ReplayEnd = 'finished' | 'capped' | 'errored' | 'interrupted';
export { REPLAY_PREFIX }; // LEGACY
