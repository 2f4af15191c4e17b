import { z } from 'zod';
import { failureSchema } from './evidence.ts';
import { stageSchema } from './routes.ts';

const overrunSchema = z.object({
  scope: z.enum(['task', 'repository', 'installation']),
  unit: z.enum(['usd', 'tokens', 'minutes']),
  used: z.number(),
  limit: z.number(),
});
/** A budget, and how much of it is used. */
export type Overrun = z.infer<typeof overrunSchema>;

const waitSchema = z.discriminatedUnion('cause', [
  z.object({ cause: z.literal('question'), question: z.string() }),
  z.object({ cause: z.literal('not-reproduced'), failure: failureSchema }),
  z.object({ cause: z.literal('untestable'), reason: z.string() }),
  z.object({ cause: z.literal('blocked'), reason: z.string() }),
  z.object({ cause: z.literal('environment'), failure: failureSchema }),
  z.object({ cause: z.literal('errored'), stage: stageSchema, reason: z.string() }),
  z.object({ cause: z.literal('budget'), overrun: overrunSchema }),
  z.object({ cause: z.literal('plan-approval') }),
  z.object({ cause: z.literal('push-approval') }),
  z.object({ cause: z.literal('deadlock'), question: z.string() }),
  z.object({ cause: z.literal('subtask'), number: z.number() }),
  z.object({ cause: z.literal('time'), until: z.iso.datetime(), reason: z.string() }),
  z.object({ cause: z.literal('moved') }),
  /** Someone else's open pull request is about the same issue. */
  z.object({ cause: z.literal('rival'), number: z.number() }),
  /** The repository has as many open pull requests of ours as it allows. */
  z.object({ cause: z.literal('crowded'), limit: z.number() }),
  /** A rule of the repository would refuse the push. */
  z.object({ cause: z.literal('rule'), rule: z.string() }),
]);
export type Wait = z.infer<typeof waitSchema>;

const failureReasonSchema = z.discriminatedUnion('cause', [
  z.object({ cause: z.enum(['attempts', 'same-tree', 'syntax', 'same-failure']) }),
  /** The host rejected the work, or the request cannot be met. */
  z.object({ cause: z.literal('refused'), failure: failureSchema }),
]);
export type FailureReason = z.infer<typeof failureReasonSchema>;

export const cancellationSchema = z.discriminatedUnion('cause', [
  z.object({ cause: z.enum(['stopped', 'closed', 'unlabelled', 'replaced']) }),
  /** What the task was about is deleted, archived or out of reach. */
  z.object({ cause: z.literal('gone'), reason: z.string() }),
]);
export type Cancellation = z.infer<typeof cancellationSchema>;

/** Why a task waits, failed or was cancelled. */
export const stopSchema = z.discriminatedUnion('cause', [waitSchema, failureReasonSchema, cancellationSchema]);
export type Stop = z.infer<typeof stopSchema>;
