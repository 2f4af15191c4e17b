import { z } from 'zod';
import { type Check, kindSchema, type Stage } from './routes.ts';
import type { Settings } from './settings.ts';
import type { State } from './state.ts';
import type { Overrun } from './stop.ts';

/** What was written before a mention, which may refer to it, as in "do that". */
const backgroundSchema = z.object({ text: z.string(), fromOutsider: z.boolean() });
export type Background = z.infer<typeof backgroundSchema>;

/** An inline comment of a person's review. */
const reviewCommentSchema = z.object({
  id: z.number(),
  path: z.string(),
  /** The lines that it is about, on the reviewed commit. Null for a comment on a whole file or on removed lines. */
  lines: z.object({ from: z.number(), to: z.number() }).nullable(),
  commit: z.string(),
  text: z.string(),
  /** The lines that it proposes in place of those. */
  suggestion: z.array(z.string()).nullable(),
  /** For a mention: the code that its thread is about, and the comments before it. */
  thread: backgroundSchema.optional(),
});
export type ReviewComment = z.infer<typeof reviewCommentSchema>;

/** What a task is about, as it read when someone with write access asked for it. */
export const briefSchema = z.object({
  title: z.string(),
  body: z.string(),
  /** The labels, except the one that starts a task. */
  labels: z.array(z.string()).default([]),
  /** People's comments up to that moment. */
  discussion: z.string(),
  /** Someone without write access wrote or edited a part of it. */
  fromOutsider: z.boolean(),
  remarks: z.array(reviewCommentSchema),
  /** For a mention: the last comments before it, with Redgreen's own. */
  conversation: backgroundSchema.optional(),
  /** The log of the repository's own failing CI job, for a repair. */
  ciLog: z.string().nullable(),
  /** What an earlier task on the same issue tried without success. */
  tried: z.string().nullable(),
  /** The kind of the task that opened the pull request which this one follows up. */
  parentKind: kindSchema.nullable(),
});
export type Brief = z.infer<typeof briefSchema>;

export interface Task {
  readonly id: string;
  /** Stable across renames. */
  readonly repositoryId: string;
  /** The installation, or whoever else pays for it. */
  readonly accountId: string;
  /** One task runs at a time per thread: an issue together with its pull request. */
  readonly thread: string;
  /** The host's own record of where the task came from. */
  readonly origin: unknown;
  readonly brief: Brief;
  readonly settings: Settings;
  readonly state: State;
}

/** Whether what comes with the brief's mentions includes an outsider's text. */
export function hasOutsiderBackground({ conversation, remarks }: Brief): boolean {
  return [conversation, ...remarks.map(({ thread }) => thread)].some((each) => each?.fromOutsider);
}

export function hasOutsiderText({ brief, state }: Task): boolean {
  return brief.fromOutsider || state.hasOutsiderText;
}

export interface Spend {
  /** Null when some call's price is not known. */
  readonly usd: number | null;
  readonly tokens: number;
  readonly cachedTokens: number;
  readonly calls: number;
}

export interface Bill extends Spend {
  readonly minutes: number;
  readonly lines: readonly (Spend & { readonly stage: string; readonly model: string })[];
}

export type Conclusion = 'success' | 'failure' | 'neutral' | 'skipped' | 'action_required' | 'cancelled';
export type CheckRunName = Exclude<Check, 'guard' | 'verify' | 'suite'>;

export interface ProgressStep {
  readonly stage: Stage;
  readonly status: 'due' | 'running' | 'passed' | 'failed' | 'skipped';
  /** Why it was skipped. */
  readonly note: string | null;
}

/** A paragraph of Markdown that a feature adds to the status comment. The terminal shows only warnings. */
export interface Notice {
  readonly text: string;
  readonly isWarning: boolean;
}

/** A task with everything that a host needs to report on it. */
export interface Progress {
  readonly task: Task;
  readonly steps: readonly ProgressStep[];
  readonly attempt: { readonly number: number; readonly of: number };
  readonly conclusions: readonly { readonly check: CheckRunName; readonly conclusion: Conclusion }[];
  /** Whether there is an attempt that may be published as a draft. */
  readonly publishable: boolean;
  readonly bill: Bill;
  /** Budgets that are nearly spent. */
  readonly warnings: readonly Overrun[];
  readonly notices: readonly Notice[];
  /** Markdown for the end of the pull request's evidence. */
  readonly pullRequestNotes: readonly string[];
}
