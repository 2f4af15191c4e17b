import type { Attachment } from './attachment.ts';
import type { Change, Commit, Delivery, Pins } from './change.ts';
import type { ReadBack } from './document.ts';
import type { Challenge, Evidence, Failure, FrozenTests, Review } from './evidence.ts';
import type { Link } from './link.ts';
import type { Measurement } from './measurements/index.ts';
import type { LocatedFile, Plan, Ruling, SetupRequest, Triage, UsedRecipe } from './notes.ts';
import type { IssueKind, Stage } from './routes.ts';
import type { Cancellation, Wait } from './stop.ts';

export type Reproduction =
  /** `summary` is what the test's author found out, for the coder and the gates. */
  | { readonly status: 'red'; readonly tree: string; readonly frozen: FrozenTests; readonly summary?: string }
  | {
      readonly status: 'measured';
      readonly tree: string;
      readonly measurement: Measurement;
      readonly summary?: string;
      /** Set if `tree` is the whole change, so that no coder is needed. */
      readonly change?: Pick<Change, 'title' | 'summary'>;
    }
  /** A run showed that triage chose the wrong kind. */
  | { readonly status: 'other-kind'; readonly kind: IssueKind; readonly reason: string }
  | { readonly status: 'question'; readonly question: string }
  | { readonly status: 'untestable'; readonly reason: string };

/** Null when a quick suite has run on the base commit. A slow one has run too, or is still `running`. */
export type Preparation = SetupRequest | 'slow' | 'running' | null;

export type CodeResult =
  | { readonly status: 'done'; readonly change: Change }
  | { readonly status: 'test_is_wrong' | 'blocked'; readonly reason: string };

export type DocumentResult =
  { readonly status: 'done'; readonly change: Change } | { readonly status: 'blocked'; readonly reason: string };

export interface TesterReview extends Review {
  /** Its new tests that fail on the change. */
  readonly challenge?: Pick<Challenge, 'files' | 'tests'> | undefined;
  /** The change's tree together with those of its tests that add a case. */
  readonly extendedTree?: string | undefined;
}

/** The result of a merge or rebase. Files with conflicts contain conflict markers. */
export interface Merge {
  readonly pins: Pins;
  readonly tree: string;
  readonly conflicts: string[];
}

export type CommitResult =
  { readonly status: 'committed'; readonly commit: Commit } | { readonly status: 'moved'; readonly merge: Merge };

export type DeliveryResult =
  | { readonly status: 'delivered'; readonly delivery: Delivery }
  /** The branch was not where the commit expected it. */
  | { readonly status: 'moved' };

/** What each stage returns when it passes. The output of a stage that the pipeline has no rule for is saved as a note. */
export type Outputs = RuledOutputs & Record<Exclude<Stage, keyof RuledOutputs>, unknown>;

/** The outputs that the pipeline has a rule for. A gate passes by returning a review, from which the verdict is derived. */
export interface RuledOutputs {
  fetch: Pins;
  links: Link[];
  vision: Attachment[];
  triage: Triage;
  locate: LocatedFile[];
  prepare: Preparation;
  /** Null when the tests run without a recipe. */
  setup: UsedRecipe | null;
  plan: Plan;
  reproduce: Reproduction;
  merge: Merge & { readonly title: string };
  debug: string;
  reflect: string;
  search: string;
  code: CodeResult;
  refactor: Change;
  guard: ReadBack | null;
  verify: Evidence;
  suite: Evidence;
  quality: Review;
  reviewer: Review;
  tester: TesterReview;
  security: Review;
  arbiter: Ruling;
  /** The number of the issue that was opened. */
  subtask: number;
  answer: string;
  document: DocumentResult;
  commit: CommitResult;
  deliver: DeliveryResult;
}

/** The stage could not finish, so nothing is known about the work. */
export interface Errored {
  readonly status: 'errored';
  readonly reason: string;
  /**
   * Absent when another try may help at once. `never` when only a person can fix it, and `fallback` when only a
   * person or another model can.
   */
  readonly retry?: 'never' | 'fallback' | { readonly at: string };
}

export type Outcome<Output> =
  | { readonly status: 'passed'; readonly output: Output }
  | { readonly status: 'failed'; readonly failure: Failure }
  | { readonly status: 'skipped'; readonly reason: string }
  /** The host makes the task wait (`held`), or its issue or pull request is gone (`cancelled`). */
  | { readonly status: 'held'; readonly wait: Wait }
  | { readonly status: 'cancelled'; readonly cancellation: Cancellation }
  | Errored;

export type StageOutcome<S extends Stage = Stage> = {
  [K in S]: { readonly stage: K; readonly outcome: Outcome<Outputs[K]> };
}[S];

export function passed<Output>(output: Output): Outcome<Output> {
  return { status: 'passed', output };
}

export function failed(failure: Pick<Failure, 'type' | 'summary'> & Partial<Failure>): Outcome<never> {
  return { status: 'failed', failure: failureOf(failure) };
}

export function failureOf(failure: Pick<Failure, 'type' | 'summary'> & Partial<Failure>): Failure {
  return { detail: '', fingerprint: failure.summary, frozenPassed: false, ...failure };
}

export function skipped(reason: string): Outcome<never> {
  return { status: 'skipped', reason };
}
