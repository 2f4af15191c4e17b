import type { ProofContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import type { TestResult, TestRun } from '../../core/task/test-run.ts';
import type { Project } from '../../languages/project.ts';
import { runnable } from '../shared/base-run.ts';
import { absentFrom } from '../shared/test-results.ts';
import type { AlteredCheckout } from './altered-checkout.ts';
import type { FileContent } from './code-changes.ts';
import type { Suite } from './suite.ts';

/** Altered code may loop forever, so its run gets a few times what the unaltered code took, and this much more. */
const TIME_LIMIT = { factor: 3, extraSeconds: 10 };
const RULE_PATIENCE = 10;

/** What applying one rule showed. */
export type RuleResult =
  | { readonly status: 'met' }
  /** The rule cannot be applied here, or only in part. */
  | { readonly status: 'gap'; readonly reason: string }
  | { readonly status: 'broken'; readonly by: 'test' | 'change'; readonly reason: string; readonly detail?: string };

export const MET: RuleResult = { status: 'met' };

export function gap(reason: string): RuleResult {
  return { status: 'gap', reason };
}

export function weakTest(reason: string): RuleResult {
  return { status: 'broken', by: 'test', reason };
}

export function timeLimitFor(usualSeconds: number): number {
  return Math.ceil(usualSeconds * TIME_LIMIT.factor + TIME_LIMIT.extraSeconds);
}

/** What is known of the tests before a rule runs them. */
export interface KnownRun {
  readonly tests: readonly Pick<TestResult, 'id' | 'file'>[];
  /** How long the suite takes. */
  readonly seconds: number;
  /** A result that is none of these may be a frozen test's, under a new name. With null, none may be. */
  readonly stableTests: readonly TestResult[] | null;
}

export function knownFrom({ run, baseline, seconds }: Suite): KnownRun {
  return { tests: run.tests, seconds, stableTests: [...run.tests, ...baseline.tests] };
}

/** The files that define the frozen tests. A changed fixture or table may have turned a test in another file red. */
export function filesOf(project: Project, frozen: FrozenTests, tests: KnownRun['tests']): string[] {
  const owners = frozen.tests.map(({ id }) => ({ path: tests.find((test) => test.id === id)?.file ?? '' }));
  const known = runnable(project, owners);
  return [...new Set(known.length > 0 && known.length === owners.length ? known : runnable(project, frozen.files))];
}

/** Runs the frozen tests on variants of the base commit and of the change, always with the same selection of files. */
export class FrozenRuns {
  readonly frozen: FrozenTests;
  /** The test files to run. Empty when all are. */
  readonly files: readonly string[];
  /** The files that define the tests, as far as is known. */
  readonly testFiles: readonly string[];
  readonly #context: ProofContext;
  readonly #known: KnownRun;

  constructor(context: ProofContext, project: Project, frozen: FrozenTests, known: KnownRun) {
    this.frozen = frozen;
    this.#context = context;
    this.#known = known;
    this.testFiles = filesOf(project, frozen, known.tests);
    this.files = frozen.level === 'test' ? this.testFiles : [];
  }

  /** Runs them in a checkout of their own, where no earlier run has left files. */
  async afresh(tree: string): Promise<TestRun> {
    const { checkouts } = this.#context;
    await using checkout = await checkouts.installed(tree);
    return await (await checkouts.project(tree)).runTests(checkout.sandbox, this.files);
  }

  /** Runs them on the change with these files altered. A rule must not lapse on a busy machine, so the limit is long. */
  async on(
    checkout: AlteredCheckout,
    files: readonly FileContent[],
    maxSeconds: number = timeLimitFor(this.#known.seconds) * RULE_PATIENCE,
  ): Promise<TestRun> {
    await checkout.alter(files);
    return checkout.runTests(this.files, maxSeconds);
  }

  /** Each frozen test's result, in order. A command that gives only an exit code counts as one test. */
  statuses(run: TestRun): ('passed' | 'failed' | 'missing')[] {
    if (this.frozen.level === 'suite')
      return [run.exitCode === null ? 'missing' : run.exitCode === 0 ? 'passed' : 'failed'];
    // A test whose name differs on each run is the closest among those that no other run reported.
    const renamed = absentFrom(run.tests, this.#known.stableTests ?? run.tests);
    const wordsOf = ({ id }: { readonly id: string }): Set<string> => new Set(id.split(/[^\p{L}]+/u));
    return this.frozen.tests.map((test) => {
      const shared = (other: TestResult): number => wordsOf(test).intersection(wordsOf(other)).size;
      const result = run.tests.find(({ id }) => id === test.id) ?? renamed.toSorted((a, b) => shared(b) - shared(a))[0];
      return !result || result.status === 'skipped' ? 'missing' : result.status;
    });
  }

  isGreen(run: TestRun): boolean {
    return this.statuses(run).every((status) => status === 'passed');
  }

  /** Whether the tests got as far as running. Code that Redgreen altered may not compile, or may fail a linter. */
  haveRun(run: TestRun): boolean {
    return this.frozen.level === 'test' ? !this.statuses(run).includes('missing') : run.exitCode === 0;
  }
}
