import type { Model } from '../../agent/model/types.ts';
import { charBudget, type Section } from '../../agent/sections.ts';
import type { Definition } from '../../codemap/types.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { keptChange, pinsOf, startingTree } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { findViolations } from '../../stages/guard/rules.ts';
import { ALL_RULES } from '../../stages/guard/stage.ts';
import { baselineOf, runnable } from '../../stages/shared/base-run.ts';
import { changedLines } from '../../stages/shared/edit-workspace.ts';
import { describeFrozen, lastFailure, request, withoutLibraryFrames } from '../../stages/shared/sections.ts';
import { compare } from '../../stages/shared/test-results.ts';
import { ruleViolation, type TestProblem } from '../../stages/verify/problems.ts';
import { stillRed } from '../../stages/verify/proof.ts';
import { regression, type Suite, timedRun } from '../../stages/verify/suite.ts';
import { importsOf } from './imports.ts';
import { replace } from './replacement.ts';
import { fenced, type Prompt, type SampleReply, sample } from './sample.ts';
import { linesIn } from './source-file.ts';
import { fitsWindow, type Suspect, suspectsNamedIn } from './suspects.ts';

/** These limits apply to one attempt. */
const MAX_SAMPLES = 9;
const MAX_SAMPLES_PER_FUNCTION = 3;
const MAX_FUNCTIONS = 5;
/** A sample that hangs costs a command's whole time limit. */
const MAX_TIMEOUTS = 2;
const OTHER_SUSPECTS_SHOWN = 6;
const NEARBY_FILES = 3;
const USED_SHARE = 0.12;
const MAX_USED_CHARACTERS = 8_000;
/** An identifier, including the opening parenthesis if it is a call. */
const WORD = /[\p{L}\p{N}_$#]+\(?/gu;

export interface Rewrite {
  readonly tree: string;
  readonly suspect: Suspect;
  /** What the model said of the cause. */
  readonly remark: string;
}

export interface SearchResult {
  /** A rewrite that passes the frozen tests. One that also passes the nearby tests is preferred. */
  winner: Rewrite | null;
  samples: number;
  readonly tried: string[];
  readonly tooLong: string[];
  /** The failures of the samples that were run. */
  readonly problems: TestProblem[];
  /** The model's reason for claiming that a frozen test is wrong. */
  dispute: string | null;
}

/** What to do after a sample: stop, try another function, or retry this one with feedback. */
type Next = { readonly to: 'stop' | 'move-on' } | { readonly to: 'retry'; readonly feedback: string };

/** Samples rewrites of one suspect function after another, until one passes the tests or the samples run out. */
export class SampleSearch {
  readonly #context: StageContext;
  readonly #project: Project;
  readonly #frozen: FrozenTests;
  readonly #queue: Suspect[];
  readonly #seen: Set<string | undefined>;
  readonly #result: SearchResult = { winner: null, samples: 0, tried: [], tooLong: [], problems: [], dispute: null };

  constructor(context: StageContext, project: Project, frozen: FrozenTests, suspects: readonly Suspect[]) {
    const { state } = context;
    this.#context = context;
    this.#project = project;
    this.#frozen = frozen;
    this.#queue = [...suspects];
    this.#seen = new Set([startingTree(state), ...state.attempts.map(({ candidate }) => candidate?.change.tree)]);
  }

  async run(): Promise<Outcome<SearchResult>> {
    const result = this.#result;
    const visited = new Set<string>();
    for (let suspect = this.#queue.shift(); suspect && !this.#isSpent(); suspect = this.#queue.shift()) {
      const place = `${suspect.file.path}:${suspect.definition.line}`;
      if (visited.has(place)) continue;
      visited.add(place);
      if (!fitsWindow(this.#context.model, suspect)) {
        result.tooLong.push(suspect.label);
        continue;
      }
      result.tried.push(suspect.label);
      const outcome = await this.#sampleSuspect(suspect);
      if (outcome.status !== 'passed') return outcome;
      if (outcome.output === 'stop' || result.tried.length === MAX_FUNCTIONS) break;
    }
    return passed(result);
  }

  #isSpent(): boolean {
    const { samples, problems } = this.#result;
    return samples >= MAX_SAMPLES || problems.filter(({ type }) => type === 'timeout').length >= MAX_TIMEOUTS;
  }

  async #sampleSuspect(suspect: Suspect): Promise<Outcome<'stop' | 'move-on'>> {
    const context = this.#context;
    const others = this.#queue.filter(({ label }) => label !== suspect.label).slice(0, OTHER_SUSPECTS_SHOWN);
    let feedback: string | null = null;
    for (let drawn = 0; drawn < MAX_SAMPLES_PER_FUNCTION && !this.#isSpent(); drawn++) {
      const outcome = await sample(context, await codePrompt(context, this.#frozen, suspect, { others, feedback }));
      if (outcome.status !== 'passed') return outcome;
      this.#result.samples++;
      const reply = outcome.output;
      const next: Next =
        reply.type === 'code'
          ? await this.#judge(suspect, reply.blocks, reply.remark)
          : await this.#handleObjection(reply.type, reply.remark);
      const result = next.to === 'retry' ? next.feedback : next.to === 'stop' ? 'The tests pass.' : reply.remark;
      context.onStep({ tool: 'sample', args: { name: suspect.label, reply }, result });
      if (next.to !== 'retry') return passed(next.to);
      feedback = next.feedback;
    }
    return passed('move-on');
  }

  async #handleObjection(objection: Exclude<SampleReply['type'], 'code'>, remark: string): Promise<Next> {
    if (objection === 'wrong-test') this.#result.dispute ??= remark;
    else this.#queue.unshift(...(await suspectsNamedIn(this.#context, this.#project, remark)));
    return { to: 'move-on' };
  }

  /** The last usable block is taken, since an answer may quote the old code before it gives the new. */
  async #judge(suspect: Suspect, blocks: readonly string[], remark: string): Promise<Next> {
    let feedback = 'It held no complete code.';
    for (const block of blocks.toReversed()) {
      const placed = await replace(this.#context.mirror.trees, suspect, block);
      if ('tree' in placed && !this.#seen.has(placed.tree)) return this.#try({ tree: placed.tree, suspect, remark });
      feedback =
        'problem' in placed ? placed.problem : 'It changed nothing, or had been tried before. Try something else.';
    }
    return { to: 'retry', feedback };
  }

  async #try(rewrite: Rewrite): Promise<Next> {
    const { mirror, state } = this.#context;
    const { tree, suspect } = rewrite;
    this.#seen.add(tree);
    const sampled = await tryReplacement(this.#context, this.#project, this.#frozen, { tree, path: suspect.file.path });
    if (sampled.status === 'green') {
      this.#result.winner = rewrite;
      return { to: 'stop' };
    }
    // Fall back on a regressing sample, except on top of a kept change, where any harmless edit passes the frozen
    // tests.
    // frozen tests.
    if (sampled.status === 'regressed' && state.attemptBaseTree === state.resetTree) this.#result.winner ??= rewrite;
    this.#result.problems.push(sampled.problem);
    const edits = changedLines(await mirror.trees.diff(startingTree(state), tree));
    const { summary, detail } = sampled.problem;
    return {
      to: 'retry',
      feedback: `It made this change:\n${edits.join('\n')}\n\n${summary}\n${withoutLibraryFrames(detail)}`,
    };
  }
}

type SampleResult =
  | { readonly status: 'green' }
  /** The frozen tests pass, and others no longer do. */
  | { readonly status: 'regressed'; readonly problem: TestProblem }
  | { readonly status: 'red'; readonly problem: TestProblem };

/** Runs the frozen tests and those near `path` on a sample. The result only selects a sample, and is not used as evidence. */
async function tryReplacement(
  context: StageContext,
  project: Project,
  frozen: FrozenTests,
  { tree, path }: { readonly tree: string; readonly path: string },
): Promise<SampleResult> {
  const { checkouts, state } = context;
  const declaredTests = keptChange(state)?.declaredTests ?? [];
  const [objection] = await findViolations(context, { tree, declaredTests }, ALL_RULES);
  if (objection) return { status: 'red', problem: ruleViolation(objection) };

  const frozenFiles = frozen.level === 'test' ? runnable(project, frozen.files) : [];
  const files =
    frozenFiles.length > 0 ? [...new Set([...frozenFiles, ...(await nearby(context, project, path))])] : undefined;
  const fullBaseline = await checkouts.baseline(pinsOf(state).base);
  const baseline = fullBaseline.exitCode === null && files ? await baselineOf(context, files) : fullBaseline;
  // Each sample gets a fresh checkout, since a build cache keyed by size and time could confuse it with the previous one.
  await using checkout = await checkouts.installed(tree);
  const { run, seconds } = await timedRun(project, checkout, files);
  if (run.incomplete !== null && run.exitCode !== null)
    return { status: 'red', problem: ruleViolation(run.incomplete) };
  const suite: Suite = { ...compare(baseline, run), gone: [], run, baseline, extent: 'affected', files, seconds };

  const red = stillRed(frozen, suite);
  if (red) return { status: 'red', problem: red };
  const problem = await regression(context, suite, []);
  return problem ? { status: 'regressed', problem } : { status: 'green' };
}

/** The test files closest to the source file and the issue, and to whatever an earlier attempt broke. */
async function nearby(context: StageContext, project: Project, path: string): Promise<string[]> {
  const { task, state, mirror } = context;
  const { startTree } = pinsOf(state);
  const paths = (await mirror.trees.files(startTree)).entries.map((entry) => entry.path);
  const among = paths.filter((each) => project.isRunnableTest(each));
  const { title, body } = task.brief;
  const map = await context.codeMap(startTree);
  const ranked = await map.nearestTests({ title, body, among, near: [path], limit: NEARBY_FILES });
  const failures = state.attempts.map(({ cause }) => (cause.type === 'failure' ? cause.failure.detail : ''));
  const broken = among.filter((each) => failures.some((detail) => detail.includes(each)));
  return [...ranked.map((test) => test.path), ...broken.slice(0, NEARBY_FILES)];
}

/** `feedback` says why this function's last sample failed. The most stable sections come first, for prompt caches. */
async function codePrompt(
  context: StageContext,
  frozen: FrozenTests,
  suspect: Suspect,
  { others, feedback }: { readonly others: readonly Suspect[]; readonly feedback: string | null },
): Promise<Prompt> {
  const { task, state } = context;
  const { file, definition, label } = suspect;
  const sections: Section[] = [
    ...request(task),
    { tag: 'failing_test', text: describeFrozen(frozen), share: 0.15 },
    ...lastFailure(state),
    { tag: 'plan', text: state.notes.plan?.approach, share: 0.05 },
    { tag: 'other_likely_functions', text: others.map((other) => other.label).join('\n'), share: 0.03 },
    { tag: 'used_by_the_function', text: await usedBy(context.model, suspect), share: USED_SHARE },
    { tag: 'your_last_answer_failed', text: feedback, share: 0.12 },
  ];
  const code = fenced(linesIn(file.text, definition).join('\n'));
  return {
    page: new URL('code.md', import.meta.url),
    sections,
    subject: { tag: 'function_to_replace', text: `${label}\n${code}` },
    isFirst: feedback === null && state.attempts.length === 0,
  };
}

/** The file's imports, and the definitions that the function uses: in full while they fit, then the first line. */
async function usedBy(model: Model, { file, definition, neighbours }: Suspect): Promise<string> {
  const words = new Set(linesIn(file.text, definition).join('\n').match(WORD));
  const isUsed = ({ name, kind }: Definition): boolean =>
    words.has(`${name}(`) || (kind !== 'function' && words.has(name));
  const isApart = ({ from, to }: Definition): boolean => to < definition.from || from > definition.to;
  const used = neighbours
    .filter((each) => each.kind !== 'block' && isUsed(each) && isApart(each))
    .sort((a, b) => a.to - a.line - (b.to - b.line));
  const parts = [(await importsOf(file.path, file.text)).join('\n')];
  let left = Math.min(MAX_USED_CHARACTERS, charBudget(model, USED_SHARE)) - (parts[0]?.length ?? 0);
  for (const { line, to } of used) {
    if (left <= 0) break;
    const lines = linesIn(file.text, { from: line, to });
    const fullText = lines.join('\n');
    const shown = fullText.length <= left ? fullText : `${lines[0]} …`;
    parts.push(shown);
    left -= shown.length + 2;
  }
  return parts.join('\n\n');
}
