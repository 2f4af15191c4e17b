// The two records that GitHub work is stored as: the request that waits in a thread, and the origin of its task.
import { z } from 'zod';
import { type Kind, kindSchema } from '../../../core/task/routes.ts';
import { settingsSchema } from '../../../core/task/settings.ts';
import { briefSchema, type Task } from '../../../core/task/task.ts';
import type { Store } from '../../../store/store.ts';
import type { StoredTask } from '../../../store/tasks.ts';

/** What a request asks for. Its command or webhook handler decides this once, and `admit` acts on it. */
const intentSchema = z.discriminatedUnion('type', [
  /** A null kind leaves the choice to triage. */
  z.object({
    type: z.literal('start'),
    kind: kindSchema.nullable(),
    planFirst: z.boolean().optional(),
    /** Set for a mention, which may turn out to be no question. */
    isMention: z.boolean().optional(),
    /** The words came from a mention, so they guide the issue's unfinished task rather than replace it. */
    continues: z.boolean().optional(),
  }),
  z.object({ type: z.literal('doctor') }),
  /** These name the task and its count of stops, so that they apply only to the state that the person saw. */
  z.object({
    type: z.enum(['approve', 'accept', 'publish', 'answer', 'reporter-answer']),
    taskId: z.string(),
    stops: z.number(),
  }),
  /** A button names them too. A command retries whatever is there. */
  z.object({ type: z.literal('retry'), taskId: z.string().optional(), stops: z.number().optional() }),
]);
export type Intent = z.infer<typeof intentSchema>;

/** A request waits its turn in a thread. It holds the issue's text and the settings as they were when it was made. */
export const requestSchema = z.object({
  /** Duplicates of one request have the same key. Replies are keyed by it. */
  key: z.string(),
  /** The request's name in replies and in the audit trail. */
  verb: z.string(),
  intent: intentSchema,
  installationId: z.number(),
  repositoryId: z.number(),
  /** The issue or pull request on which it was made. */
  number: z.number(),
  isOnPull: z.boolean(),
  /** Null when a CI failure caused it. */
  requester: z.string().nullable(),
  /** Notes, guidance or a question. */
  words: z.string().nullable(),
  brief: briefSchema,
  settings: settingsSchema,
  /** When a person asked, by GitHub's clock. */
  at: z.string().nullable().default(null),
  base: z.string().nullable().default(null),
  label: z.string().nullable().default(null),
  /** Set when no comment made the request. It is then ignored once the pull request has another head. */
  head: z.string().nullable().default(null),
  /** What tells a lagging view of the pull request from a later one: its previous head, and when it got `head`. */
  before: z.string().nullable().default(null),
  updatedAt: z.string().nullable().default(null),
  /** When its webhook arrived, by the clock of the database. */
  receivedAt: z.coerce.date().default(new Date(0)),
});
export type Request = z.infer<typeof requestSchema>;

/** Earlier releases stored no intent, only a verb and, for an approval, the stop that it `answers`. */
const storedSchema = z.looseObject({ verb: z.string(), answers: z.looseObject({}).nullish() });
const KIND_OF_VERB = { fix: null, plan: null, ask: 'question', review: 'review', update: 'update', revise: 'revise' };

export function parseRequest(payload: unknown): Request {
  const stored = storedSchema.parse(payload);
  const { verb, answers } = stored;
  const kind = Object.entries(KIND_OF_VERB).find(([name]) => name === verb)?.[1];
  const intent = kind === undefined ? { type: verb, ...answers } : { type: 'start', kind, planFirst: verb === 'plan' };
  return requestSchema.parse({ intent, ...stored });
}

/** Returns the thread's waiting requests, oldest first. */
export async function pendingRequests(store: Store, thread: string): Promise<(Request & { id: number })[]> {
  return (await store.inbox.pendingRequests(thread)).map(({ id, payload }) => ({ ...parseRequest(payload), id }));
}

/** Returns the kind of task that the request names, if any. */
export function kindOf({ intent }: Pick<Request, 'intent'>): Kind | null {
  return intent.type === 'start' ? intent.kind : null;
}

/** Questions have their own thread, so that a question neither waits for a fix nor replaces it. */
export function questionThread(thread: string): string {
  return `${thread}?`;
}

/** Where on GitHub a task came from, and where its results go. */
export const originSchema = z.object({
  installationId: z.number(),
  repositoryId: z.number(),
  /** The issue or pull request on which the task comments. */
  number: z.number(),
  /** The issue that the work is for. Null on a person's pull request. */
  issue: z.number().nullable(),
  /** The pull request that the task follows up, with its head when the task was admitted. */
  pull: z.object({ number: z.number(), branch: z.string(), head: z.string(), isOurs: z.boolean() }).nullable(),
  /** Set if `number` is a bot's pull request from this branch. The task builds on its head, and opens a replacement. */
  botBranch: z.string().nullable().default(null),
  /** The target branch. Null means the default branch. */
  base: z.string().nullable(),
  requester: z.string().nullable(),
  /** The label that started the task. Removing it cancels the task. */
  label: z.string().nullable(),
  /** The task posts no status comment, since its checks or its answer are enough. */
  isQuiet: z.boolean(),
  /** When a person last asked for it, by GitHub's clock. */
  askedAt: z.string().nullable().default(null),
  /** When its request arrived, by the clock of the database. A review has no other time. */
  receivedAt: z.string().nullable().default(null),
  /** The preflight checks that a retry has overridden: `rival`, `crowded`, or a ruleset's description. */
  waived: z.array(z.string()),
  /** The request of the mention that the task sorts, which is passed on if it asks for a change. */
  mention: requestSchema.optional(),
  /** Who last resumed the task with a plain reply, and its count of stops at that time. */
  answer: z.object({ by: z.string().nullable(), stops: z.number() }).optional(),
});
export type Origin = z.infer<typeof originSchema>;
export type GitHubTask<T extends Task = Task> = T & { readonly origin: Origin };

/** The origin of a task that opens its own pull request. */
export function originFrom(request: Request): Omit<Origin, 'base' | 'isQuiet'> {
  const { installationId, repositoryId, number, requester, label, at: askedAt } = request;
  const subject = { number, issue: number, pull: null, botBranch: null };
  const receivedAt = request.receivedAt.toISOString();
  return { installationId, repositoryId, ...subject, requester, label, askedAt, receivedAt, waived: [] };
}

export function asGitHubTask<T extends Task>(task: T): GitHubTask<T> {
  return { ...task, origin: originSchema.parse(task.origin) };
}

/** Returns the thread's tasks, newest first. */
export async function historyOf(store: Store, thread: string): Promise<GitHubTask<StoredTask>[]> {
  return (await store.tasks.inThread(thread)).map(asGitHubTask);
}

export function tasksOnPull<T extends GitHubTask>(pull: number, history: readonly T[]): T[] {
  return history.filter(({ origin, state }) => (origin.pull ?? state.delivery?.pull)?.number === pull);
}

/** Returns the pull request to which a thread last delivered. */
export function lastPull(history: readonly Task[]): number | undefined {
  return history.find(({ state }) => state.delivery?.pull)?.state.delivery?.pull?.number;
}

/** Returns the commit that the task's verdicts are about, once it is on GitHub. */
export function judgedHead({ origin, state: { kind, pins, delivery } }: GitHubTask): string | undefined {
  return kind === 'review' ? (pins?.start ?? origin.pull?.head) : delivery?.head;
}

/** Returns the task whose checks a pull request shows: the last one that judged one of its commits. */
export function lastJudged<T extends GitHubTask>(pull: number, history: readonly T[]): T | undefined {
  return tasksOnPull(pull, history).find(judgedHead);
}
