import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { startingTree } from '../../core/task/selectors.ts';
import type { Project } from '../../languages/project.ts';
import { withoutForeignFrames } from '../../stages/shared/sections.ts';
import type { Fault } from '../../stages/verify/faults.ts';
import { codePrompt } from './code-prompt.ts';
import { replace } from './replacement.ts';
import type { Reply } from './reply.ts';
import { sample } from './sample.ts';
import { fitsWindow, named, type Suspect } from './suspects.ts';
import { tryReplacement } from './trial.ts';

/** For one attempt. */
const MAX_SAMPLES = 9;
const MAX_SAMPLES_EACH = 3;
const MAX_FUNCTIONS = 5;
/** A sample that hangs costs a command's whole time limit. */
const MAX_TIMEOUTS = 2;
const NAMED_OTHERS = 6;

export interface Entry {
  readonly tree: string;
  readonly suspect: Suspect;
  /** What the model said of the cause. */
  readonly remark: string;
}

export interface Standings {
  /** It passes the frozen tests, and the nearby ones too if any sample does. */
  winner: Entry | null;
  samples: number;
  readonly tried: string[];
  readonly tooLong: string[];
  /** Of the samples that were run and lost. */
  readonly faults: Fault[];
  /** The model's reason for holding that a frozen test is wrong. */
  dispute: string | null;
}

/** What a sample leaves to do: nothing, another function, or this one again with word of what went wrong. */
type Next = { readonly to: 'stop' | 'move-on' } | { readonly to: 'retry'; readonly miss: string };

/** Draws samples for one suspect after another, until one of them wins or the attempt's samples are spent. */
export class Contest {
  readonly #context: StageContext;
  readonly #project: Project;
  readonly #frozen: FrozenTests;
  readonly #queue: Suspect[];
  readonly #seen: Set<string | undefined>;
  readonly #standings: Standings = { winner: null, samples: 0, tried: [], tooLong: [], faults: [], dispute: null };

  constructor(context: StageContext, project: Project, frozen: FrozenTests, suspects: readonly Suspect[]) {
    const { state } = context;
    this.#context = context;
    this.#project = project;
    this.#frozen = frozen;
    this.#queue = [...suspects];
    this.#seen = new Set([startingTree(state), ...state.attempts.map(({ candidate }) => candidate?.change.tree)]);
  }

  async run(): Promise<Outcome<Standings>> {
    const standings = this.#standings;
    const met = new Set<string>();
    for (let suspect = this.#queue.shift(); suspect && !this.#isSpent(); suspect = this.#queue.shift()) {
      const place = `${suspect.file.path}:${suspect.definition.line}`;
      if (met.has(place)) continue;
      met.add(place);
      if (!fitsWindow(this.#context, suspect)) {
        standings.tooLong.push(suspect.label);
        continue;
      }
      standings.tried.push(suspect.label);
      const outcome = await this.#question(suspect);
      if (outcome.status !== 'passed') return outcome;
      if (outcome.output === 'stop' || standings.tried.length === MAX_FUNCTIONS) break;
    }
    return passed(standings);
  }

  #isSpent(): boolean {
    const { samples, faults } = this.#standings;
    return samples >= MAX_SAMPLES || faults.filter(({ type }) => type === 'timeout').length >= MAX_TIMEOUTS;
  }

  async #question(suspect: Suspect): Promise<Outcome<'stop' | 'move-on'>> {
    const context = this.#context;
    const others = this.#queue.filter(({ label }) => label !== suspect.label).slice(0, NAMED_OTHERS);
    let miss: string | null = null;
    for (let drawn = 0; drawn < MAX_SAMPLES_EACH && !this.#isSpent(); drawn++) {
      const outcome = await sample(context, await codePrompt(context, this.#frozen, suspect, { others, miss }));
      if (outcome.status !== 'passed') return outcome;
      this.#standings.samples++;
      const reply = outcome.output;
      const next: Next =
        reply.type === 'code'
          ? await this.#judge(suspect, reply.blocks, reply.remark)
          : await this.#heed(reply.type, reply.remark);
      const result = next.to === 'retry' ? next.miss : next.to === 'stop' ? 'The tests pass.' : reply.remark;
      context.onStep({ tool: 'sample', args: { name: suspect.label, reply }, result });
      if (next.to !== 'retry') return passed(next.to);
      miss = next.miss;
    }
    return passed('move-on');
  }

  async #heed(objection: Exclude<Reply['type'], 'code'>, remark: string): Promise<Next> {
    if (objection === 'wrong-test') this.#standings.dispute ??= remark;
    else this.#queue.unshift(...(await named(this.#context, this.#project, remark)));
    return { to: 'move-on' };
  }

  /** The last block that will do is taken, since an answer may quote the old code before it gives the new. */
  async #judge(suspect: Suspect, blocks: readonly string[], remark: string): Promise<Next> {
    let miss = 'It held no complete code.';
    for (const block of blocks.toReversed()) {
      const placed = await replace(this.#context.mirror.trees, suspect, block);
      if ('tree' in placed && !this.#seen.has(placed.tree)) return this.#try({ tree: placed.tree, suspect, remark });
      miss = 'problem' in placed ? placed.problem : 'It changed nothing, or had been tried before. Try something else.';
    }
    return { to: 'retry', miss };
  }

  async #try(entry: Entry): Promise<Next> {
    const { mirror, state } = this.#context;
    const { tree, suspect } = entry;
    this.#seen.add(tree);
    const trial = await tryReplacement(this.#context, this.#project, this.#frozen, { tree, path: suspect.file.path });
    if (trial.status === 'green') {
      this.#standings.winner = entry;
      return { to: 'stop' };
    }
    // On top of a kept change, any harmless edit passes the frozen tests.
    if (trial.status === 'regressed' && state.attemptBaseTree === state.resetTree) this.#standings.winner ??= entry;
    this.#standings.faults.push(trial.fault);
    const diff = (await mirror.trees.diff(startingTree(state), tree)).split('\n');
    const edits = diff.slice(diff.findIndex((line) => line.startsWith('@@'))).filter((line) => /^[+-]/.test(line));
    const { summary, detail } = trial.fault;
    return {
      to: 'retry',
      miss: `It made this change:\n${edits.join('\n')}\n\n${summary}\n${withoutForeignFrames(detail)}`,
    };
  }
}
