import { apply } from '../../../src/core/pipeline/apply.ts';
import { next } from '../../../src/core/pipeline/next.ts';
import { summarise } from '../../../src/core/pipeline/progress.ts';
import { initialState, policyFor } from '../../../src/core/pipeline/transitions.ts';
import { failed, passed } from '../../../src/core/task/outcome.ts';
import { isMeasured } from '../../../src/core/task/routes.ts';
import { settingsSchema } from '../../../src/core/task/settings.ts';

const PLAIN = { planFirst: false, hasFallback: false, hasEscalation: false };
export const FROZEN = { base: 'c0', level: 'test', tests: [], files: [], output: '' };
export const MEASUREMENT = {
  kind: 'check',
  base: 'c0',
  command: 'npm run lint',
  files: [],
  red: { exitCode: 1, output: '' },
  green: null,
  allowed: null,
};
const RECALLED = { lessons: [], related: [], patterns: [], likelyFiles: [], specialist: null };
export const OVERRUN = { scope: 'task', unit: 'usd', used: 5, limit: 5 };

export const policy = (overrides = {}) => ({ ...policyFor(settingsSchema.parse({}), PLAIN), ...overrides });
export const stages = (chosen) => ({ stages: { ...policy().stages, ...chosen } });
export const pinsAt = (commit) => ({ base: commit, start: commit, startTree: `${commit}-tree`, trusted: commit });
export const change = (tree) => ({ tree, title: 'Fix it', summary: '', declaredTests: [], replies: [] });
export const coded = (tree) => passed({ status: 'done', change: change(tree) });
export const errored = (retry?) => ({ status: 'errored', reason: 'The model is down.', ...(retry && { retry }) });
export const ruled = (ruling) => passed({ ruling, reason: 'Because.', conditions: ['Do this.'] });
export const disputed = () => passed({ status: 'test_is_wrong', reason: 'It expects 4.' });
export const broken = (type, details = {}) => failed({ type, summary: `It failed: ${type}.`, ...details });
export const review = (findings = [], unseen = []) => passed({ summary: '', findings, unseen });
export const found = (severity, details = {}) =>
  review([{ severity, category: 'logic', path: 'a.js', line: 1, title: 'Wrong', detail: '', ...details }]);
export const weak = () =>
  verified({ proof: { status: 'unproven', reason: 'It reads the source.', isTestAtFault: true } });
/** The tester's test fails. It is a new one, or else one that it wrote for an earlier change. */
export const challenged = ({ isNew = true } = {}) =>
  passed({
    ...found('high', { category: 'failing test', basis: 'test' }).output,
    ...(isNew && {
      challenge: { files: [{ path: 'more.test.js', content: '' }], tests: [{ id: 'a', name: 'a', message: '' }] },
    }),
  });
export const extended = (extendedTree) => passed({ ...review().output, extendedTree });
export const triaged = (details = {}) =>
  passed({ kind: 'fix', difficulty: 'easy', confidence: 0.9, stages: [], question: null, ...details });
export const readBack = (isAlone) =>
  passed({ files: [{ path: 'a.docx', replaces: false, sections: 1, words: 9 }], isAlone });
export const moved = (commit, conflicts = []) =>
  passed({ status: 'moved', merge: { pins: pinsAt(commit), tree: `on-${commit}`, conflicts } });

export function verified(details = {}) {
  const lists = {
    added: [],
    failingOnBase: [],
    cannotRunHere: [],
    flaky: [],
    removed: [],
    rewritten: [],
    rules: [],
    unguarded: [],
    runtimes: [],
    installWarnings: [],
    mutation: null,
  };
  const proof = { status: 'proven', frozen: FROZEN, command: 'npm test' };
  return passed({ proof, command: 'npm test', extent: 'all', passed: 1, incomplete: null, ...lists, ...details });
}

export const provisional = () => verified({ extent: 'provisional' });
export const measured = (details = {}) =>
  passed({ status: 'measured', tree: 'red', measurement: MEASUREMENT, ...details });
export const otherKind = (kind) => passed({ status: 'other-kind', kind, reason: 'A run showed it.' });
export const obstructed = () =>
  passed({ base: 'c0', round: 1, obstacle: { summary: 'No test ran.', detail: '', isInstalled: true, passes: 0 } });

/** Each stage's outcome when it passes. `n` makes each tree different. */
export const PASSING = {
  fetch: () => passed(pinsAt('c0')),
  links: ({ links }) => passed(links.map((each) => ({ ...each, parts: [] }))),
  vision: ({ attachments }) => passed(attachments.map((each) => ({ ...each, description: 'A dialog.' }))),
  triage: () => triaged(),
  recall: () => passed(RECALLED),
  locate: () => passed([{ path: 'a.js', snippet: '', definitions: [] }]),
  prepare: () => passed(null),
  setup: () => passed({ text: 'test: make check', isNew: true }),
  research: () => passed('Research.'),
  plan: () => passed({ approach: 'So.', steps: ['One.'] }),
  reproduce: ({ kind }) => (isMeasured(kind) ? measured() : passed({ status: 'red', tree: 'red', frozen: FROZEN })),
  merge: ({ pins }) => passed({ pins, tree: 'merged', conflicts: [], title: 'Merge' }),
  debug: () => passed('x is 3.'),
  reflect: () => passed('Off by one.'),
  search: () => passed('Seen before.'),
  code: (_, n) => coded(`try-${n}`),
  refactor: (_, n) => passed(change(`tidy-${n}`)),
  document: (_, n) => passed({ status: 'done', change: change(`draft-${n}`) }),
  guard: ({ kind, parentKind }) => (kind === 'document' || parentKind === 'document' ? readBack(true) : passed(null)),
  verify: () => verified(),
  suite: () => verified(),
  quality: () => review(),
  reviewer: () => review(),
  tester: () => review(),
  security: () => review(),
  arbiter: () => ruled('conditions'),
  subtask: () => passed(12),
  answer: () => passed('In a.js.'),
  commit: ({ candidate: { change }, pins }) => {
    const fields = { message: '', author: { name: 'Bot', email: 'bot@example.com' }, time: 0 };
    return passed({ status: 'committed', commit: { sha: 'sha', tree: change.tree, parents: [pins.start], ...fields } });
  },
  deliver: () => passed({ status: 'delivered', delivery: { branch: 'agent/issue-1', head: 'sha', pull: null } }),
};

/** Runs one task through the pipeline. A stage passes unless it was given outcomes, which it uses in order. */
export class Simulation {
  state;
  /** Every stage that ran, with the state that it was given. */
  #runs = [];
  #since = 0;

  constructor({
    kind = null,
    frozen = null,
    attachments = [],
    parentKind = null,
    fromOutsider = false,
    ...overrides
  } = {}) {
    this.state = initialState({
      policy: policy(overrides),
      kind,
      guidance: [],
      attachments,
      frozen,
      parentKind,
      fromOutsider,
    });
  }

  run(script = {}) {
    const left = Object.fromEntries(Object.entries(script).map(([stage, outcomes]) => [stage, [outcomes].flat()]));
    this.#since = this.#runs.length;
    this.send({ type: 'start' });
    for (let [stage] = next(this.state); stage; [stage] = next(this.state)) {
      if (this.#runs.push({ stage, state: this.state }) > 500) throw new Error('The task never stops');
      const outcome = left[stage]?.shift() ?? PASSING[stage](this.state, this.given(stage).length);
      this.send(outcome === OVERRUN ? { type: 'overrun', overrun: OVERRUN } : { type: 'outcome', stage, outcome });
    }
    return this;
  }

  send(event) {
    this.state = apply(this.state, event);
    return this;
  }

  retry(guidance = null, overrides = {}) {
    return this.send({ type: 'retry', guidance, policy: { ...this.state.policy, ...overrides } });
  }

  given(stage) {
    return this.#runs.filter((run) => run.stage === stage).map(({ state }) => state);
  }

  /** The stages of the latest `run`. */
  get trail() {
    return this.#runs
      .slice(this.#since)
      .map(({ stage }) => stage)
      .join(' ');
  }

  get ending() {
    return [this.state.status, this.state.stop?.cause].filter(Boolean).join(': ');
  }

  get checks() {
    return Object.fromEntries(summarise(this.state).conclusions.map(({ check, conclusion }) => [check, conclusion]));
  }
}

export const run = (script = {}, options = {}) => new Simulation(options).run(script);
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
/** Failed verifications of which no two are alike. */
export const distinctFailures = (count, details = {}) =>
  times(count, (i) => broken('assertion', { fingerprint: `${i}`, ...details }));
