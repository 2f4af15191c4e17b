// The checks of a check run and its two buttons. The run has a name of its own, so it is never taken for a verdict.
import { z } from 'zod';
import { type CheckState, ensureCheckRun } from '../publish/check-runs.ts';
import { answerName, type Press, SELFTEST_CHECK } from './answer.ts';
import { FILE } from './branch.ts';
import { ok, type Patience, problem, REPORT_IT, type Result, skipped, waitFor, within } from './checklist.ts';
import type { Pushed, WithCheck, WithPull } from './context.ts';

const PRESS_WAIT_MS = 5 * 60_000;

const COMPLETED: CheckState = {
  status: 'completed',
  conclusion: 'success',
  output: {
    title: 'Self-test',
    summary: 'This check says nothing about the commit. Pressing Retry starts no work.',
    annotations: [{ path: FILE, line: 1, level: 'notice', title: 'Self-test', message: 'This is an annotation.' }],
  },
};

const runSchema = z.object({ id: z.coerce.number(), status: z.string(), html_url: z.string() });
type Run = z.infer<typeof runSchema>;

/** The check runs twice, as after Retry, since its old conclusion must not stay in sight meanwhile. */
export async function checkCheckRun(context: WithPull): Promise<Result<WithCheck>> {
  const { api, ref } = context.repository;
  const run =
    (await show(context, COMPLETED)) &&
    (await show(context, { status: 'in_progress' })) &&
    (await show(context, COMPLETED));
  if (!run) return problem(`GitHub did not show its latest status ${within(context)}.`, REPORT_IT);
  const target = { ...ref, check_run_id: run.id };
  const isAnnotated = await waitFor(context, async () => (await api.checks.listAnnotations(target)).data.length > 0);
  if (!isAnnotated) return problem(`GitHub did not show its annotation ${within(context)}.`, REPORT_IT);
  const check = { id: run.id, url: run.html_url };
  return ok('Completed one with an annotation and a button, then ran it again.', { ...context, check });
}

async function show(context: Pushed, state: CheckState): Promise<Run | null> {
  await ensureCheckRun(context.publisher, { check: 'selftest', sha: context.head, ...state });
  return waitFor(context, async () => {
    const newest = await newestRun(context, SELFTEST_CHECK);
    return newest?.status === state.status && newest;
  });
}

async function newestRun({ app, repository: { api, ref }, head }: Pushed, name: string): Promise<Run | undefined> {
  const { data } = await api.checks.listForRef({ ...ref, ref: head, check_name: name, app_id: app.id, filter: 'all' });
  const runs = z.array(runSchema).parse(data.check_runs);
  return runs.toSorted((a, b) => b.id - a.id)[0];
}

function waitForAnswer(context: WithCheck, press: Press, patience: Patience): Promise<Run | null> {
  return waitFor(patience, () => newestRun(context, answerName(press)));
}

/** Through the API, an App can do what GitHub's Re-run button does. */
export async function checkRerun(context: WithCheck): Promise<Result<WithCheck>> {
  const { repository, check, environment } = context;
  await repository.api.checks.rerequestRun({ ...repository.ref, check_run_id: check.id });
  if (await waitForAnswer(context, 'rerequested', context))
    return ok("It received the check's Re-run as a webhook, and answered on GitHub.", context);
  const causes = [
    'Start `redgreen serve` from this release, with a worker, and read its log.',
    environment.webhookProxyUrl && 'It needs the same WEBHOOK_PROXY_URL, and the WEBHOOK_SECRET that GitHub has.',
  ];
  return problem(`It did not answer the check's Re-run ${within(context)}.`, causes.filter(Boolean).join(' '));
}

export async function checkRetry(context: WithCheck): Promise<Result> {
  const { askToPress, check } = context;
  if (!askToPress) return skipped('Only a person can press it. To be asked to, run this on a terminal without --yes.');
  const decided = new AbortController();
  const patience = { waitMs: PRESS_WAIT_MS, signal: AbortSignal.any([context.signal, decided.signal]) };
  try {
    const declined = askToPress(check.url, patience.signal).then(() => 'declined' as const);
    const answer = await Promise.race([declined, waitForAnswer(context, 'requested_action', patience)]);
    if (answer === 'declined') return skipped('No press was seen before you went on.');
    return answer
      ? ok('The server received your press, and answered.')
      : skipped(`No press was seen ${within(patience)}.`);
  } finally {
    decided.abort();
  }
}
