import { next } from '../../../src/core/pipeline/next.ts';
import { initialState } from '../../../src/core/pipeline/transitions.ts';
import { passed, skipped } from '../../../src/core/task/outcome.ts';
import {
  broken,
  challenged,
  coded,
  disputed,
  errored,
  extended,
  FROZEN,
  found,
  measured,
  moved,
  OVERRUN,
  obstructed,
  otherKind,
  PASSING,
  pinsAt,
  provisional,
  readBack,
  review,
  ruled,
  triaged,
  weak,
} from './simulation.ts';

// Globals are slow to reach under jest.
const { floor, imul } = Math;

const SEVERITIES = ['critical', 'high', 'high', 'medium', 'low'];
const FAILURES = ['syntax', 'syntax', 'assertion', 'assertion', 'import', 'runtime', 'timeout', 'patch', 'environment'];
const EXTRAS = ['research', 'plan', 'refactor', 'quality'];

/** Generates one task and all of its events from a seed. */
export class RandomTask {
  #seed;
  /** How often a check goes against the change, which differs from task to task. */
  #adversity;
  #isSuiteSlow;

  constructor(seed) {
    this.#seed = seed;
    this.#adversity = this.#pick([0.05, 0.2, 0.4, 0.7]);
    this.#isSuiteSlow = this.#odds(0.4);
  }

  task() {
    const kind = this.#pick([null, null, null, null, 'review', 'revise', 'update']);
    return initialState({
      policy: this.#policy(),
      kind,
      guidance: [],
      parentKind: kind && this.#pick(['fix', 'fix', 'document']),
      frozen: kind && this.#pick([FROZEN, null]),
    });
  }

  event(state) {
    if (state.status === 'queued') return { type: 'start' };
    if (state.status !== 'running' || this.#odds(0.01)) return this.#command();
    if (this.#odds(0.01)) return { type: 'overrun', overrun: OVERRUN };
    const stage = this.#pick(next(state));
    return { type: 'outcome', stage, outcome: this.#odds(0.04) ? this.#mishap() : this.#outcome(stage, state) };
  }

  #command() {
    if (this.#odds(0.03)) return { type: 'cancel', cancellation: { cause: 'stopped' } };
    const type = this.#pick(['retry', 'retry', 'approve', 'wake', 'publish']);
    return type === 'retry'
      ? {
          type,
          guidance: this.#pick([null, 'So.', 'So: ![](shot.png) #2']),
          policy: this.#policy(),
          fromOutsider: this.#odds(0.1),
          outdated: this.#odds(0.15) ? this.#pick(['verdicts', 'work']) : null,
        }
      : { type };
  }

  #policy() {
    return {
      attempts: this.#pick([1, 2, 3, 5, 5, 50]),
      proofRequired: this.#odds(0.3),
      reviewMode: this.#pick(['paranoid', 'strict', 'standard', 'relaxed', 'custom']),
      stages: Object.fromEntries(EXTRAS.map((stage) => [stage, this.#pick([true, false, 'auto'])])),
      planApproval: this.#odds(0.05),
      planFirst: false,
      pushApproval: this.#pick(['never', 'never', 'outsiders', 'outsiders', 'always']),
      hasFallback: this.#odds(0.5),
      hasEscalation: this.#odds(0.5),
    };
  }

  #mishap() {
    return this.#pick([
      ...[undefined, undefined, undefined, 'never', { at: '2030-01-01T00:00:00.000Z' }].map(errored),
      skipped('Not today.'),
      this.#failure(),
      { status: 'held', wait: { cause: 'crowded', limit: 1 } },
    ]);
  }

  #failure() {
    return broken(this.#pick(FAILURES), { fingerprint: this.#pick(['a', 'a', 'b']), frozenPassed: this.#odds(0.3) });
  }

  #outcome(stage, state) {
    // Few names, so that the same tree and the same commit do come up again.
    const n = floor(this.#random() * 8);
    if (stage === 'triage') return this.#triage();
    if (stage === 'arbiter')
      return ruled(this.#pick(['approve', 'approve', 'conditions', 'rewrite_test', 'subtask', 'ask_human']));
    const cause = this.#odds(this.#adversity) && this.#cause(stage, state, n);
    return cause || (this.#isSuiteSlow && this.#onSlowSuite(stage, state)) || PASSING[stage](state, n);
  }

  #onSlowSuite(stage, { kind, done, isBaselineRunning }) {
    if (stage === 'verify') return kind !== 'review' && provisional();
    const leavesRunning = ['fix', 'feature'].includes(kind) && !done.reproduce && !isBaselineRunning;
    return stage === 'prepare' && passed(leavesRunning ? 'running' : 'slow');
  }

  #triage() {
    return triaged({
      kind: this.#pick([
        'fix',
        'fix',
        'fix',
        'feature',
        'check',
        'upgrade',
        'refactor',
        'tests',
        'docs',
        'document',
        'question',
      ]),
      difficulty: this.#pick(['easy', 'hard']),
      confidence: this.#pick([0.3, 0.9, 0.9]),
      stages: EXTRAS.filter(() => this.#odds(0.3)),
      question: this.#odds(0.05) ? 'Which?' : null,
    });
  }

  #cause(stage, state, n) {
    const finding = () => found(this.#pick(SEVERITIES), { path: this.#pick(['a.js', 'a.js', 'b.js']) });
    const gate = () => (this.#odds(0.1) ? review(this.#pick([[], finding().output.findings]), ['big.js']) : finding());
    const conflicts = this.#pick([[], [], ['a.js'], ['a.docx']]);
    return {
      fetch: () => passed(pinsAt(`c${n}`)),
      vision: () => passed([{ address: 'shot.png', description: null, unread: { cause: 'missing' } }]),
      prepare: obstructed,
      reproduce: () =>
        this.#pick([
          passed({ status: 'untestable', reason: 'Colours.' }),
          otherKind(this.#pick(['fix', 'check', 'flaky', 'docs'])),
          state.kind === 'upgrade' && measured({ change: { title: 'Upgrade it', summary: '' } }),
        ]),
      merge: () => passed({ pins: pinsAt('c0'), tree: `merged-${n}`, conflicts, title: 'Merge' }),
      code: () =>
        this.#pick([
          disputed(),
          passed({ status: 'blocked', reason: 'No key.' }),
          coded('same'),
          broken('assertion'),
          null,
          null,
        ]),
      document: () => this.#pick([passed({ status: 'blocked', reason: 'No figures.' }), broken('patch'), null, null]),
      guard: () => (this.#odds(0.4) ? broken('patch') : state.parentKind === 'document' && readBack(false)),
      verify: () => (this.#odds(0.2) ? weak() : this.#failure()),
      suite: () => this.#failure(),
      quality: () => (this.#odds(0.5) ? found('high', { basis: 'tool' }) : gate()),
      reviewer: gate,
      tester: () =>
        this.#pick([
          gate(),
          challenged({ isNew: state.challenges.length === 0 }),
          extended(`${state.candidate.change.tree}+`),
        ]),
      security: gate,
      commit: () => moved(`c${n}`, conflicts),
      deliver: () => passed({ status: 'moved' }),
    }[stage]?.();
  }

  #pick(choices) {
    return choices[floor(this.#random() * choices.length)];
  }

  #odds(share) {
    return this.#random() < share;
  }

  #random() {
    this.#seed = (imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return this.#seed / 2 ** 32;
  }
}
