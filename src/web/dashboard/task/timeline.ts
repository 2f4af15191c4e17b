import { z } from 'zod';
import { next } from '../../../core/pipeline/next.ts';
import { judge } from '../../../core/pipeline/verdicts.ts';
import { failureSchema, reviewSchema } from '../../../core/task/evidence.ts';
import { isCheck, type Stage, stageSchema } from '../../../core/task/routes.ts';
import type { State } from '../../../core/task/state.ts';
import { stopSchema } from '../../../core/task/stop.ts';
import type { PastCall, StageStart, TaskOutline } from '../../../store/task-history.ts';

const outcomeSchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('passed'), output: z.unknown().optional() }),
  z.object({ status: z.literal('failed'), failure: failureSchema }),
  z.object({ status: z.enum(['skipped', 'errored']), reason: z.string() }),
  z.object({ status: z.literal('held'), wait: stopSchema }),
  z.object({ status: z.literal('cancelled'), cancellation: stopSchema }),
]);
export type PastOutcome = z.infer<typeof outcomeSchema>;

const endingSchema = z.object({ stage: stageSchema, outcome: outcomeSchema });
const taskEventSchema = z.object({ type: z.enum(['retry', 'approve', 'publish', 'wake', 'overrun', 'cancel']) });

/** One run of a stage. */
export interface StageRun {
  /** Such as `code-2`, for the second run of that stage. */
  readonly key: string;
  readonly stage: Stage;
  readonly ordinal: number;
  /** A gate that found something blocking has `failed`. */
  readonly status: PastOutcome['status'] | 'running' | 'interrupted';
  /** Null when its transcript has been deleted. */
  readonly beginning: StageStart | null;
  readonly ending: Ending | null;
  readonly calls: readonly PastCall[];
}

/** Something that happened to the task between stages. */
export interface TaskEvent {
  readonly key: string;
  readonly type: z.infer<typeof taskEventSchema>['type'];
  readonly at: Date;
}

interface Ending extends z.infer<typeof endingSchema> {
  readonly at: Date;
}

type Span = Pick<StageRun, 'beginning' | 'ending'>;

/** Returns the runs and events in the order in which they began. */
export function timelineOf({ events, beginnings, calls }: TaskOutline, state: State): (StageRun | TaskEvent)[] {
  const endings = events.flatMap(({ at, data }) => {
    const ending = endingSchema.safeParse(data).data;
    return ending ? [{ ...ending, at }] : [];
  });
  const taskEvents = events.flatMap(({ id, at, data }) => {
    const event = taskEventSchema.safeParse(data).data;
    return event ? [{ key: `event-${id}`, at, ...event }] : [];
  });
  const runs = stageSchema.options.flatMap((stage) => {
    const ofStage = <Item extends { stage: string }>(items: readonly Item[]): Item[] =>
      items.filter((item) => item.stage === stage);
    return runsOf(stage, pairIntoSpans(ofStage(beginnings), ofStage(endings)), ofStage(calls), state);
  });
  const startOf = (item: StageRun | TaskEvent): number => (isRun(item) ? spanStart(item) : item.at.getTime());
  return [...runs, ...taskEvents].toSorted((a, b) => startOf(a) - startOf(b));
}

export function isRun(item: StageRun | TaskEvent): item is StageRun {
  return 'stage' in item;
}

/**
 * Beginnings are timed by a worker's clock and endings by the database's, so they are paired by count where that is
 * possible. After an interruption, or once old beginnings have been deleted, they are paired by time.
 */
function pairIntoSpans(beginnings: readonly StageStart[], endings: readonly Ending[]): Span[] {
  const unpaired = new Set(beginnings);
  const endedSpans = endings.map((ending, index) => {
    const latest =
      beginnings.length === endings.length ? beginnings[index] : beginnings.findLast(({ at }) => at <= ending.at);
    return { ending, beginning: latest && unpaired.delete(latest) ? latest : null };
  });
  const openSpans = [...unpaired].map((beginning) => ({ beginning, ending: null }));
  return [...endedSpans, ...openSpans].toSorted((a, b) => spanStart(a) - spanStart(b));
}

function spanStart({ beginning, ending }: Span): number {
  return (beginning ?? ending)?.at.getTime() ?? 0;
}

function runsOf(stage: Stage, spans: readonly Span[], calls: readonly PastCall[], state: State): StageRun[] {
  const isRunning = state.status === 'running' && next(state).includes(stage);
  const ends = spans.map(({ ending }, index) => (ending ?? spans[index + 1]?.beginning)?.at.getTime() ?? Infinity);
  const callsOf = Map.groupBy(calls, ({ at }) => ends.findIndex((end) => at.getTime() <= end));
  return spans.map((span, index) => {
    const unfinished = isRunning && index === spans.length - 1 ? 'running' : 'interrupted';
    return {
      ...span,
      key: `${stage}-${index + 1}`,
      stage,
      ordinal: index + 1,
      status: span.ending ? statusOf(span.ending, state) : unfinished,
      calls: callsOf.get(index) ?? [],
    };
  });
}

function statusOf({ stage, outcome }: Ending, { policy }: State): StageRun['status'] {
  if (outcome.status !== 'passed' || !isCheck(stage)) return outcome.status;
  const review = reviewSchema.safeParse(outcome.output).data;
  return review && judge(stage, review, policy.reviewMode).status === 'failed' ? 'failed' : 'passed';
}
