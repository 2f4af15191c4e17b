// The contract between the runner, the stages, and the features that extend them.
import type { z } from 'zod';
import type { Step } from '../../agent/converse.ts';
import type { Model } from '../../agent/model/types.ts';
import type { Section } from '../../agent/sections.ts';
import type { Tool } from '../../agent/tool.ts';
import type { CommonTools } from '../../agent/toolbox.ts';
import type { WritePolicy } from '../../agent/tools/files.ts';
import type { CodeMap } from '../../codemap/code-map.ts';
import type { Sandbox } from '../../sandbox/types.ts';
import type { Recipes } from '../../store/recipes.ts';
import type { CheckoutFactory } from '../../workspace/checkout-factory.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { Trees } from '../../workspace/trees.ts';
import type { Host } from '../task/host.ts';
import type { Notes } from '../task/notes.ts';
import type { Outcome, Outputs } from '../task/outcome.ts';
import type { Stage } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import type { Brief, Notice, Progress, Task } from '../task/task.ts';

/** Saves the notes that `update` returns. It gets the latest state, since stages run in parallel. */
export type SaveNotes = (update: (state: State) => Partial<Notes>) => Promise<void>;

/** Everything that a stage may use. The runner does the saving, the budgets and the reporting. */
export interface StageContext {
  readonly stage: Stage;
  readonly task: Task;
  readonly state: State;
  readonly host: Host;
  readonly mirror: Mirror;
  readonly checkouts: CheckoutFactory;
  /** The checkouts that the task would have with another recipe, or with none. */
  checkoutsWith(recipe: string | null, signal: AbortSignal): CheckoutFactory;
  readonly recipes: Recipes;
  readonly model: Model;
  /** The operator's own secrets, which must never appear in a search query or a commit. */
  readonly secrets: readonly string[];
  readonly features: readonly Feature[];
  readonly signal: AbortSignal;
  readonly saveNotes: SaveNotes;
  /** What earlier stages found out, for a prompt. Gates do not ask for it, so that they judge independently. */
  findings(): Section[];
  codeMap(tree: string): Promise<CodeMap>;
  /** Call this before the model is shown text by someone without write access, so that the push waits for approval. */
  noteOutsiderText(): Promise<void>;
  progress(): Promise<Progress>;
  onStep(step: Step): void;
}

/** What judging a change by running it takes. It has no model and no host, so `redgreen verify` can provide it too. */
export interface ProofContext extends Pick<StageContext, 'state' | 'mirror' | 'checkouts' | 'saveNotes'> {
  readonly codeMap?: StageContext['codeMap'];
  readonly task: Pick<Task, 'settings'> & { readonly brief: Pick<Brief, 'title' | 'body' | 'discussion'> };
}

export interface StageDefinition<S extends Stage> {
  readonly name: S;
  /** Unless the pipeline has a rule for this stage, its output is saved in the task's notes under the stage's name. */
  run(context: StageContext): Promise<Outcome<Outputs[S]>>;
  /** Starts work that `run` will wait for, while earlier stages run. It saves nothing. Only `prepare` is given one. */
  readonly headStart?: ((context: StageContext) => Promise<unknown>) | undefined;
  /** Returns the prompt sections that tell a later stage, `reader`, about this stage's result. */
  findings?(state: State, reader: Stage): Section[];
}

/** Every stage that a route names. */
export type Stages = { readonly [S in Stage]: StageDefinition<S> };

export function defineStage<S extends Stage>(definition: StageDefinition<S>): StageDefinition<S> {
  return definition;
}

/** One conversation that a stage holds with its model. */
export interface Question<T> {
  /** The Markdown files of the stage's instructions. */
  readonly prompts: readonly URL[];
  /** Further files, which other stages that are shown the same shared sections are given too. */
  readonly sharedPrompts?: readonly URL[];
  /** The text for each `{{name}}` in those files. */
  readonly variables?: Readonly<Record<string, string>>;
  readonly sections: readonly Section[];
  readonly tools: readonly Tool[];
  /** With these, the conversation begins as those of other stages do, and reads their prefix from the cache. */
  readonly common?: CommonTools | undefined;
  readonly toolScope?: ToolScope;
  /** The schema of what the model must submit. */
  readonly result: z.ZodType<T>;
  /** Returns an objection to refuse the result and let the model go on, or null to accept it. */
  readonly review?: (result: T) => Promise<string | null>;
  /** How many replies the model gets. A rejected or malformed submission uses one too. */
  readonly maxTurns: number;
}

/** Where a conversation's tools run. A feature may add tools of its own there. */
export interface ToolScope {
  readonly sandbox: Sandbox;
  /** Absent in a stage that only reads. */
  readonly policy?: WritePolicy;
}

export type Ask = <T>(question: Question<T>) => Promise<Outcome<T>>;

export type StageWrapper<S extends Stage> = (
  context: StageContext,
  run: () => Promise<Outcome<Outputs[S]>>,
) => Promise<Outcome<Outputs[S]>>;

/** The hooks of one add-on. Where several features wrap the same thing, the first in the list is the outermost. */
export interface Feature {
  readonly wrapStages?: { readonly [S in Stage]?: StageWrapper<S> };
  wrapAsk?<T>(context: StageContext, question: Question<T>, ask: Ask): Promise<Outcome<T>>;
  /** Runs before each group of stages. */
  beforeStages?(task: Task, saveNotes: SaveNotes, signal: AbortSignal): Promise<void>;
  /** Runs when a task has ended. It may run again after a crash. */
  afterTask?(task: Task): Promise<void>;
  notices?(task: Task): Notice[] | Promise<Notice[]>;
  /** Markdown for the end of a pull request's evidence. */
  pullRequestNote?(state: State): string | null;
  /** Replaces binary files in two trees by their text, so that a diff of them can be read. */
  readableTrees?(trees: Trees, state: State, from: string, to: string): Promise<[string, string]>;
}

/** The two trees to compare wherever a person, a model or a scanner reads a diff. */
export async function readableTrees(
  { features, mirror, state }: Pick<StageContext, 'features' | 'mirror' | 'state'>,
  from: string,
  to: string,
): Promise<[string, string]> {
  let pair: [string, string] = [from, to];
  for (const feature of features) pair = (await feature.readableTrees?.(mirror.trees, state, ...pair)) ?? pair;
  return pair;
}
