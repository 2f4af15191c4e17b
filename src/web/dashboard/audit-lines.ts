import { z } from 'zod';
import { judge } from '../../core/pipeline/verdicts.ts';
import { deliverySchema } from '../../core/task/change.ts';
import { evidenceSchema, reviewSchema } from '../../core/task/evidence.ts';
import { rulingSchema } from '../../core/task/notes.ts';
import { isCheck, type Stage, stageSchema } from '../../core/task/routes.ts';
import { reviewModeSchema } from '../../core/task/settings.ts';
import type { AuditRecord } from '../../store/audit.ts';

/** Other programs read these lines. Fields and types may be added; any other change needs a new version. */
const VERSION = 1;

interface AuditFact {
  readonly type: string;
  readonly data: unknown;
}

interface AuditLine extends AuditFact {
  readonly version: typeof VERSION;
  readonly id: string;
  readonly at: string;
  readonly repository_id: string | null;
  readonly repository: string | null;
  readonly task: string | null;
  readonly actor: string | null;
}

const causeSchema = z.object({ cause: z.string() });
const actionSchema = z.object({ via: z.string(), details: z.looseObject({}) });
const taskStartSchema = z.object({
  origin: z.object({ number: z.number(), requester: z.string().nullable() }).nullable().catch(null),
  brief: z.object({ title: z.string() }),
});
const outcomeSchema = z.object({
  status: z.string(),
  output: z.unknown().optional(),
  reason: z.string().optional(),
  failure: z.object({ summary: z.string() }).optional(),
  wait: causeSchema.optional(),
  cancellation: causeSchema.optional(),
});
type AuditedOutcome = z.infer<typeof outcomeSchema>;

const eventSchema = z.object({
  event: z.discriminatedUnion('type', [
    z.object({ type: z.literal('outcome'), stage: stageSchema, outcome: outcomeSchema }),
    z.object({ type: z.literal('cancel'), cancellation: causeSchema }),
    z.object({ type: z.literal('overrun'), overrun: z.looseObject({}) }),
    z.object({ type: z.enum(['retry', 'approve', 'publish', 'wake']) }),
  ]),
  settings: z.object({ review_mode: reviewModeSchema }).nullable(),
});

/** Returns no line for an event of no interest to an auditor, and two for a stage that gave a verdict or delivered. */
export function auditLines(record: AuditRecord): AuditLine[] {
  const { source, id, at, repositoryId, repository, taskId: task, actor } = record;
  const common = { at, repository_id: repositoryId, repository, task, actor };
  return factsOf(record).map((fact, index) => ({
    version: VERSION,
    id: `${source}-${id}-${index}`,
    ...common,
    ...fact,
  }));
}

function factsOf({ source, type, data }: AuditRecord): AuditFact[] {
  switch (source) {
    case 'action': {
      const { via, details } = actionSchema.parse(data);
      return [{ type, data: { via, ...details } }];
    }
    case 'begin': {
      const { origin, brief } = taskStartSchema.parse(data);
      return [{ type, data: { number: null, requester: null, ...origin, ...brief } }];
    }
    case 'event':
      return eventFacts(data);
    case 'charge':
    case 'finish':
      return [{ type, data }];
  }
}

function eventFacts(data: unknown): AuditFact[] {
  const { event, settings } = eventSchema.safeParse(data).data ?? {};
  if (!event) return [];
  if (event.type === 'cancel') return [{ type: 'task-cancelled', data: event.cancellation }];
  if (event.type === 'overrun') return [{ type: 'budget-spent', data: event.overrun }];
  if (event.type !== 'outcome') return [{ type: 'task-resumed', data: { cause: event.type } }];

  const { stage, outcome } = event;
  const verdict = verdictOf(stage, outcome, settings?.review_mode ?? 'standard');
  const delivery =
    stage === 'deliver' && z.object({ delivery: deliverySchema }).safeParse(outcome.output).data?.delivery;
  return [
    { type: 'stage', data: { stage, status: outcome.status, reason: reasonOf(outcome) } },
    ...(verdict ? [{ type: 'verdict', data: { stage, proof: null, findings: [], ...verdict } }] : []),
    ...(delivery ? [{ type: 'delivery', data: { ...delivery, pull: delivery.pull?.number ?? null } }] : []),
  ];
}

function reasonOf({ reason, failure, wait, cancellation }: AuditedOutcome): string | null {
  return reason ?? failure?.summary ?? (wait ?? cancellation)?.cause ?? null;
}

function verdictOf(
  stage: Stage,
  { status, output, failure }: AuditedOutcome,
  mode: z.infer<typeof reviewModeSchema>,
): object | null {
  const ruling = stage === 'arbiter' && rulingSchema.safeParse(output).data;
  if (ruling) return { verdict: ruling.ruling, summary: ruling.reason };
  if (!isCheck(stage) || (status !== 'passed' && status !== 'failed')) return null;

  const review = reviewSchema.safeParse(output).data;
  if (!review) {
    const proof = evidenceSchema.safeParse(output).data?.proof.status ?? null;
    return { verdict: status, summary: failure?.summary ?? null, proof };
  }
  const { status: verdict, blocking } = judge(stage, review, mode);
  const findings = review.findings.map((finding) => {
    const { severity, title, path, line } = finding;
    return { severity, title, path, line, blocks: blocking.includes(finding) };
  });
  return { verdict, summary: review.summary, findings };
}
