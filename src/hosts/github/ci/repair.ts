// What follows from a failure of CI, whichever service reported it.
import { CI_REPLIES } from '../../../messages/ci.ts';
import { Links } from '../../../store/links.ts';
import type { Store } from '../../../store/store.ts';
import { deferIfRecent, TooEarly } from '../api/lag.ts';
import { type EventContext, invalidAt } from '../context.ts';
import { isBotUpdate } from '../threads/bot-updates.ts';
import { tasksOnPull } from '../threads/request.ts';
import { isBusy } from '../threads/steering.ts';
import { REPAIR, REVISE, submit } from '../threads/submit.ts';
import { issueSchema } from '../webhooks/payloads.ts';
import type { CiFailure } from './failure.ts';

const MAX_REPAIRS = 2;
const MAX_REPORTS = 3;
const RECHECK_MS = { busy: 5000, waiting: 30_000 };

/** A commit on which CI has failed. The functions cost requests, so they are called only if a repair can follow. */
interface RedCommit {
  readonly head: string;
  /** Finds its pull request, where Redgreen has no record of one. */
  findPull(): Promise<number | undefined>;
  /** Returns what fails on it, and not on `base`. */
  newFailures(base: string): Promise<CiFailure[]>;
}

/** Requests a repair of Redgreen's commit or of a bot's update. All the failures of one commit share one request. */
export async function requestRepair(context: EventContext, commit: RedCommit): Promise<void> {
  const { store } = context.deps;
  await ensureDelivered(store, context.repositoryKey, commit.head);
  const key = `ci:${commit.head}`;
  if (await store.inbox.hasRequest(`${context.repositoryKey}:${key}`)) return;
  const { pull: number } = await context.links.commit(commit.head);
  const isOurs = number !== null && (await context.links.issueOfPull(number)) !== null;
  await (isOurs ? repairOwnPull(context, commit, key, number) : repairBotUpdate(context, commit, key));
}

/** The task runs the update's tests and checks by itself, so it needs no report. */
async function repairBotUpdate(context: EventContext, commit: RedCommit, key: string): Promise<void> {
  const number = await commit.findPull();
  if (!number) return;
  const result = await context.settings();
  if (!result.ok || !result.settings.enabled || !result.settings.repair_updates) return;

  const { settings } = result;
  const { api, ref, repositoryId } = await context.repository();
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  const { head } = commit;
  if (!isBotUpdate(pull, repositoryId, settings) || pull.state !== 'open' || pull.head.sha !== head) return;
  if ((await commit.newFailures(pull.base.sha)).length === 0) return context.ignore({ reason: 'red-on-base' }, number);
  await submit(context, { ...REPAIR, key, issue: issueSchema.parse(pull), settings, head });
}

/** A report is no outsider's text: only a writer, or an App that an owner has let write checks, can post one. */
async function repairOwnPull(context: EventContext, commit: RedCommit, key: string, number: number): Promise<void> {
  const { head } = commit;
  const history = tasksOnPull(number, await context.history(number));
  const pusherState = history.find(({ state }) => state.delivery?.head === head)?.state;
  if (!pusherState?.pins || pusherState.publishing) return;
  const result = await context.settings();
  if (!result.ok) return context.ignore(invalidAt(result.errors), number);
  if (!result.settings.enabled) return context.ignore({ reason: 'disabled' }, number);

  const { api, ref } = await context.repository();
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  const before = pusherState.commit?.parents[0];
  if (pull.head.sha === before) deferIfRecent(context.receivedAt);
  if (pull.state !== 'open' || pull.head.sha !== head) return context.ignore({ reason: 'outdated' }, number);
  const failures = await commit.newFailures(pusherState.pins.base);
  if (failures.length === 0) return context.ignore({ reason: 'red-on-base' }, number);

  const names = failures.map(({ name }) => name);
  if (history.filter(({ brief }) => brief.ciLog !== null).length >= MAX_REPAIRS)
    return context.reply(number, `ci:${number}`, CI_REPLIES.stillRed(names, MAX_REPAIRS));
  const reports = failures.flatMap(({ report }) => report ?? []).slice(0, MAX_REPORTS);
  if (reports.length === 0) return context.reply(number, `ci-too-little:${number}`, CI_REPLIES.tooLittle(names));

  const brief = { ciLog: (await Promise.all(reports.map((report) => report()))).join('\n\n') };
  const issue = issueSchema.parse(pull);
  await submit(context, { ...REVISE, key, issue, settings: result.settings, head, before, brief });
}

/** Throws `TooEarly` while the task that pushed the commit is still delivering it, or waits for a person midway. */
export async function ensureDelivered(store: Store, repositoryId: string, sha: string): Promise<void> {
  const taskId = (await new Links(store, repositoryId).commit(sha)).pushedBy;
  const task = taskId ? await store.tasks.get(taskId) : null;
  if (task && (isBusy(task) || !task.isReported)) throw new TooEarly(RECHECK_MS.busy);
  if (task?.state.status === 'waiting') throw new TooEarly(RECHECK_MS.waiting);
}
