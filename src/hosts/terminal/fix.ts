import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Event } from '../../core/pipeline/apply.ts';
import { awaitsApproval } from '../../core/pipeline/commands.ts';
import type { RunnerDeps } from '../../core/runner/deps.ts';
import { failingTestPatch } from '../../core/runner/failing-test.ts';
import { Runner } from '../../core/runner/runner.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import { type Kind, MODEL_STAGES } from '../../core/task/routes.ts';
import type { Settings } from '../../core/task/settings.ts';
import { isActive, type State, type Status } from '../../core/task/state.ts';
import type { Brief, Progress, Task } from '../../core/task/task.ts';
import { plannedProject } from '../../environment/plan.ts';
import { masked, redact } from '../../lib/redact.ts';
import { type ActionHints, PROMPT_HINTS, RERUN_HINTS } from '../../messages/action-hints.ts';
import { attachmentName, unreadAttachments, whyUnread } from '../../messages/attachments.ts';
import { dryRun, localSuccess } from '../../messages/local-result.ts';
import { describeMeasurement } from '../../messages/measurements/index.ts';
import { previewRoute } from '../../messages/plan.ts';
import { describeStop, latestChange } from '../../messages/stop.ts';
import { stopNotice } from '../../messages/stop-notice.ts';
import { TerminalHost } from './host.ts';
import type { LocalRepository } from './local-repository.ts';
import { Screen, toPlainText } from './screen.ts';

const EXIT_CODES: Partial<Record<Status, number>> = { succeeded: 0, failed: 1, waiting: 3, cancelled: 130 };
const QUIT_ANSWERS = ['q', 'quit'];
const INTERRUPTED = Symbol('interrupted');
const STOP_EVENT: Event = { type: 'cancel', cancellation: { cause: 'stopped' } };

export interface LocalRequest {
  readonly issue: Pick<Brief, 'title' | 'body'>;
  /** The images from `--image`, by path. */
  readonly images: ReadonlyMap<string, Uint8Array>;
  /** The files from `--attach`, by path. */
  readonly files: ReadonlyMap<string, Uint8Array>;
  readonly repository: LocalRepository;
  readonly settings: Settings;
  readonly isJson: boolean;
}

/** Runs one task to its end, asking its questions in the terminal if there is one. Returns the exit code. */
export async function fixLocally(request: LocalRequest, deps: RunnerDeps, signal: AbortSignal): Promise<number> {
  const [runner, screen] = [new Runner(deps), new Screen(process.stderr)];
  let task = draft(runner, request, null);
  const given = new Map([...request.images, ...request.files]);
  const host = new TerminalHost(request.repository, deps.mirrors.of(task.repositoryId), given, (progress) =>
    screen.show(progress),
  );
  await deps.store.tasks.create(task);

  for (;;) {
    task = await runner.run(task.id, host, { signal, onStep: (stage, step) => screen.showStep(stage, step) });
    if (isActive(task.state.status)) {
      await runner.steer(task, STOP_EVENT);
      continue;
    }
    const hints = canAnswer(task) ? PROMPT_HINTS : RERUN_HINTS;
    const message = await describe(await runner.progress(task), hints, runner, deps);
    (task.state.status === 'succeeded' && !request.isJson ? process.stdout : process.stderr).write(`\n${message}\n`);
    const event = await nextEvent(task, signal);
    if (!event) break;
    await runner.steer(task, event);
  }

  // Redact each string separately, so that a mask cannot swallow part of the JSON syntax.
  const redacted = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? redact(value, deps.secrets) : value;
  if (request.isJson) console.log(JSON.stringify(toJson(await runner.progress(task)), redacted));
  return EXIT_CODES[task.state.status] ?? 1;
}

function draft(runner: Runner, { issue, images, files, repository, settings }: LocalRequest, kind: Kind | null): Task {
  const brief = {
    ...issue,
    labels: [],
    discussion: '',
    fromOutsider: false,
    remarks: [],
    ciLog: null,
    tried: null,
    parentKind: null,
  };
  // Nothing is pushed from here, so there is no push to approve.
  const localSettings = { ...settings, push_approval: 'never' as const };
  return runner.draft({
    repositoryId: repository.id,
    accountId: 'local',
    thread: repository.id,
    origin: null,
    brief,
    settings: localSettings,
    kind,
    guidance: [],
    images: [...images.keys()],
    files: [...files.keys()],
  });
}

async function describe(
  progress: Progress,
  hints: ActionHints,
  runner: Runner,
  { mirrors, secrets }: RunnerDeps,
): Promise<string> {
  const { state } = progress.task;
  const change = latestChange(state);
  const diff = change && state.stop ? await runner.diff(progress.task, change.from, change.to) : '';
  const test = await failingTestPatch(state, mirrors.of(progress.task.repositoryId));
  const shown = masked({ progress, patches: { change: diff, test } }, secrets);
  const { stop } = shown.progress.task.state;
  return toPlainText(stop ? stopNotice(shown.progress, stop, hints, shown.patches) : localSuccess(shown.progress));
}

function toJson(progress: Progress): Record<string, unknown> {
  const { id, state } = progress.task;
  const proof = state.delivery && state.candidate?.evidence?.proof;
  const { usd, tokens, cachedTokens, calls, minutes } = progress.bill;
  return {
    status: state.status,
    branch: state.delivery?.branch ?? null,
    proof: proof && proof.status !== 'not-needed' ? proof.status : null,
    task: id,
    kind: state.kind,
    commit: state.delivery?.head ?? null,
    tests: proof && 'frozen' in proof ? proof.frozen.tests.map(({ name }) => name) : [],
    measurement: proof && 'measurement' in proof ? measurementJson(proof.measurement) : null,
    answer: state.answer,
    unread: unreadAttachments(state).map((each) => ({
      name: attachmentName(each),
      reason: toPlainText(whyUnread(each.unread)),
    })),
    stop: state.stop && { cause: state.stop.cause, message: stopText(progress, state.stop) },
    spend: { usd, tokens, cached_tokens: cachedTokens, calls, minutes },
  };
}

function measurementJson(measurement: Measurement): Record<string, unknown> {
  const { red, green } = describeMeasurement(measurement);
  return { command: measurement.command, red, green };
}

function stopText(progress: Progress, stop: NonNullable<State['stop']>): string {
  const { headline, detail } = describeStop(progress, stop, RERUN_HINTS);
  return toPlainText(`${headline}\n\n${detail || ''}`);
}

/** Shows what a task would do and could spend. No model is asked, so triage's choices are not shown. */
export async function previewFix(request: LocalRequest, deps: RunnerDeps): Promise<number> {
  const runner = new Runner(deps);
  const task = draft(runner, request, 'fix');
  const progress = await runner.progress(task);
  const project = await plannedProject(await request.repository.files(), task.settings);
  const toolchain = `${project.description}; tests: ${project.testCommand ?? 'none'}`;
  const modelOf = (stage: string): string =>
    deps.models.pick({ taskId: task.id, stage, tier: 'primary', name: task.settings.models[stage] }).name;
  const models = new Map(MODEL_STAGES.map((stage) => [stage, modelOf(stage)]));
  const json = {
    route: previewRoute(progress.steps),
    toolchain,
    models: Object.fromEntries(models),
    limits: task.settings.limits,
  };
  console.log(request.isJson ? JSON.stringify(json) : dryRun(progress, toolchain, models));
  return 0;
}

/** Whether to prompt. No answer can fix the environment, since the commit and settings are fixed at start-up. */
function canAnswer({ state }: Task): boolean {
  const isTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  return isTerminal && state.status === 'waiting' && state.stop?.cause !== 'environment';
}

/** Waits for the time or the user's answer that resumes a waiting task. Null leaves it waiting. */
async function nextEvent(task: Task, signal: AbortSignal): Promise<Event | null> {
  const { state } = task;
  if (state.stop?.cause === 'time') {
    const delay = Math.max(0, Date.parse(state.stop.until) - Date.now());
    return sleep<Event>(delay, { type: 'wake' }, { signal }).catch(() => STOP_EVENT);
  }
  const answer = canAnswer(task) ? await prompt(signal) : null;
  if (answer === INTERRUPTED) return STOP_EVENT;
  if (answer === null || QUIT_ANSWERS.includes(answer.toLowerCase())) return null;
  if (awaitsApproval(state) && /^y(es)?$/i.test(answer)) return { type: 'approve' };
  return awaitsApproval(state) && /^no?$/i.test(answer)
    ? null
    : { type: 'retry', guidance: answer || null, policy: state.policy };
}

/** Null when the input ends. */
async function prompt(signal: AbortSignal): Promise<string | typeof INTERRUPTED | null> {
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return await new Promise((resolve) => {
    // While a line is being read, Ctrl-C is a key and raises no signal.
    terminal.once('SIGINT', () => resolve(INTERRUPTED)).once('close', () => resolve(null));
    terminal.question(`\n(${QUIT_ANSWERS[0]} to quit) > `, { signal }).then(
      (answer) => resolve(answer.trim()),
      () => resolve(signal.aborted ? INTERRUPTED : null),
    );
  });
}
