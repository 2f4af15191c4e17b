import type { Model } from '../../agent/model/types.ts';
import { charBudget } from '../../agent/sections.ts';
import { type Definition, qualifiedName } from '../../codemap/types.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { lastAttempt, startingTree } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { fenceOf, protectedMatcher } from '../../stages/shared/paths.ts';
import { describeRed } from '../../stages/shared/sections.ts';
import { linesIn, readSource, type SourceFile } from './source-file.ts';

const MAX_FILES = 8;
/** A function's share of the window. It is needed twice, since the model writes the function out again. */
const FUNCTION_SHARE = 0.22;
/** A name may be defined in many places, and each costs a request. */
const MAX_DEFINITIONS_PER_NAME = 2;
const NAME = /[\p{L}_$#][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$#][\p{L}\p{N}_$]*)*/u;

/** A definition that may contain the bug, and that the task may change. */
export interface Suspect {
  /** The same in every attempt: `Cart.total in src/cart.js`. */
  readonly label: string;
  readonly name: string;
  readonly file: SourceFile;
  readonly definition: Definition;
  /** Every definition of the file, this one too. */
  readonly neighbours: readonly Definition[];
}

export async function definitionsIn({ path, text }: Pick<SourceFile, 'path' | 'text'>): Promise<readonly Definition[]> {
  const { outlineOf } = await import('../../codemap/outline.ts');
  return (await outlineOf(path, text))?.definitions ?? [];
}

export function fitsWindow(model: Model, { file, definition }: Suspect): boolean {
  return Buffer.byteLength(linesIn(file.text, definition).join('\n')) <= charBudget(model, FUNCTION_SHARE);
}

/** The likeliest first: what a kept change touched, then what has been tried least often, in the locator's order. */
export async function rankSuspects(context: StageContext, project: Project, frozen: FrozenTests): Promise<Suspect[]> {
  const tried = context.state.attempts.flatMap(({ cause }) => (cause.type === 'failure' && cause.failure.tried) || []);
  const tries = ({ label }: Suspect): number => tried.filter((each) => each === label).length;
  const ranked = (await byEvidence(context, project, frozen)).sort((a, b) => tries(a) - tries(b));
  return [...(await touchedSuspects(context, project)), ...ranked];
}

/** The definitions of the first name in a model's remark. */
export async function suspectsNamedIn(context: StageContext, project: Project, remark: string): Promise<Suspect[]> {
  const name = NAME.exec(/`([^`]+)`/.exec(remark)?.[1] ?? remark)?.[0];
  if (!name) return [];
  const { files } = await (await context.codeMap(startingTree(context.state))).lookUp(name);
  const found: Suspect[] = [];
  for (const { path, definitions } of files.filter((file) => file.definitions.length > 0)) {
    const all = found.length < MAX_DEFINITIONS_PER_NAME ? await suspectsIn(context, project, path) : [];
    found.push(...all.filter(({ definition }) => definitions.some(({ line }) => line === definition.line)));
  }
  return found.slice(0, MAX_DEFINITIONS_PER_NAME);
}

/** The locator is asked again, since the frozen test and its failure name code that the issue may not. */
async function byEvidence(context: StageContext, project: Project, frozen: FrozenTests): Promise<Suspect[]> {
  const { task, state } = context;
  const cause = lastAttempt(state)?.cause;
  const body = [
    ...state.guidance,
    task.brief.body,
    task.brief.discussion,
    ...frozen.files.flatMap(({ hunks }) => hunks),
    ...frozen.tests.map(describeRed),
    cause?.type === 'failure' ? cause.failure.detail : '',
  ].join('\n');
  const map = await context.codeMap(startingTree(state));
  const scored: { suspect: Suspect; score: number }[] = [];
  for (const file of await map.rank({ title: task.brief.title, body, limit: MAX_FILES, kind: 'source' })) {
    const all = await suspectsIn(context, project, file.path);
    for (const { symbol, to, strength } of file.places) {
      const suspect = all.find(({ name, definition }) => name === symbol && definition.to === to);
      if (suspect) scored.push({ suspect, score: Math.sqrt(file.score) * strength });
    }
  }
  return scored.sort((a, b) => b.score - a.score).map(({ suspect }) => suspect);
}

async function touchedSuspects(context: StageContext, project: Project): Promise<Suspect[]> {
  const { state, mirror } = context;
  const tree = startingTree(state);
  const resetTree = state.resetTree ?? tree;
  const found: Suspect[] = [];
  for (const { path } of (await mirror.trees.changes(resetTree, tree)).slice(0, MAX_FILES)) {
    const all = await suspectsIn(context, project, path);
    for (const { after } of await mirror.trees.hunks(resetTree, tree, path)) {
      const line = after.start + Math.sign(after.count);
      found.push(...all.filter(({ definition: { from, to } }) => from <= line && line <= to).slice(-1));
    }
  }
  return found;
}

async function suspectsIn({ task, state, mirror }: StageContext, project: Project, path: string): Promise<Suspect[]> {
  const isOpen = project.isSource(path) && !protectedMatcher(task)(path) && (fenceOf(task)?.admits(path) ?? true);
  const file = isOpen && (await readSource(mirror.trees, startingTree(state), path));
  if (!file) return [];
  const inline =
    project.inlineTests?.mayBeIn(path) && (await project.inlineTests.outline(path, Buffer.from(file.text)));
  const tests = inline ? inline.blocks : [];
  const neighbours = await definitionsIn(file);
  return neighbours
    .filter(({ kind, line }) => kind !== 'block' && !tests.some(({ start, end }) => start < line && line <= end))
    .map((definition) => {
      const name = qualifiedName(definition);
      return { label: `${name} in ${path}`, name, file, definition, neighbours };
    });
}
