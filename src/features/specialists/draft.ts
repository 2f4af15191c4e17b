import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { converse } from '../../agent/converse.ts';
import type { Model } from '../../agent/model/types.ts';
import { render, type Section } from '../../agent/sections.ts';
import { visible } from '../../lib/format.ts';
import { masked } from '../../lib/redact.ts';
import type { PastTask } from '../learning/trajectories.ts';
import { isSafeGlob, nameOf } from './page.ts';
import { matchScorer } from './triggers.ts';
import type { Page } from './types.ts';

const MAX_TURNS = 4;
const SHARE_OF_WINDOW = 0.5;

const triggers = z.array(z.string().max(100)).max(8).default([]);
const draftSchema = z.object({
  name: z.string().max(40).default(''),
  instructions: z.string().max(1500).default(''),
  words: triggers,
  labels: triggers,
  paths: triggers,
});

export interface Example {
  readonly task: PastTask;
  /** Null if the merged commits can no longer be fetched. */
  readonly diff: string | null;
}

export interface DraftRequest {
  readonly examples: readonly Example[];
  readonly takenNames: readonly string[];
  readonly model: Model;
  readonly secrets: readonly string[];
  readonly signal: AbortSignal;
}

export type Draft =
  | { readonly status: 'drafted'; readonly page: Page }
  /** The model saw nothing to teach, or wrote nothing usable. */
  | { readonly status: 'declined' }
  /** The model call failed, so it is worth retrying. */
  | { readonly status: 'postponed'; readonly reason: string };

export async function draftPage({ examples, takenNames, model, secrets, signal }: DraftRequest): Promise<Draft> {
  const share = SHARE_OF_WINDOW / examples.length / 2;
  const conclusion = await converse({
    model,
    signal,
    instructions: await readFile(new URL('draft.md', import.meta.url), 'utf8'),
    task: render(
      model,
      masked(examples, secrets).flatMap((example) => sectionsOf(example, share)),
    ),
    tools: [],
    result: draftSchema,
    review: async (draft) => objectionTo(toPage(draft), examples, takenNames),
    maxTurns: MAX_TURNS,
  });
  if (conclusion.status === 'errored') {
    return conclusion.error ? { status: 'postponed', reason: conclusion.reason } : { status: 'declined' };
  }
  const page = toPage(masked(conclusion.result, secrets));
  return page.instructions ? { status: 'drafted', page } : { status: 'declined' };
}

function sectionsOf({ task, diff }: Example, share: number): Section[] {
  const lines = [
    task.title,
    task.labels.length > 0 && `Labels: ${task.labels.join(', ')}`,
    `Changed: ${task.paths.join(', ')}`,
    ...task.mishaps.map(({ summary, reflection }) => `Went wrong at first: ${summary} ${reflection ?? ''}`),
    task.body,
  ];
  return [
    { tag: 'task', text: lines.filter(Boolean).join('\n'), share },
    { tag: 'merged_change', text: diff, share },
  ];
}

/** A drafted page adds no stages, since a trial counts only merges and would not see their cost. */
function toPage({ name, instructions, words, labels, paths }: z.infer<typeof draftSchema>): Page {
  const clean = (entries: string[]): string[] => entries.map((entry) => entry.trim()).filter(Boolean);
  return {
    name: nameOf(name),
    instructions: visible(instructions).trim(),
    words: clean(words),
    labels: clean(labels),
    paths: clean(paths).filter(isSafeGlob),
    kinds: [],
    stages: [],
  };
}

function objectionTo(page: Page, examples: readonly Example[], takenNames: readonly string[]): string | null {
  if (!page.instructions) return null;
  if (!page.name || takenNames.includes(page.name)) return `Give it a name other than: ${takenNames.join(', ')}.`;
  const hasTriggers = [page.words, page.labels, page.paths].flat().length > 0;
  const selected = hasTriggers ? examples.filter(({ task }) => matchScorer(task)(page) > 0).length : 0;
  if (selected * 2 > examples.length) return null;
  return `The triggers select ${selected} of these ${examples.length} tasks. Choose ones that most of them have.`;
}
