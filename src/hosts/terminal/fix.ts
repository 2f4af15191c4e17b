import type { RunnerDeps } from '../../core/runner/deps.ts';
import { Runner } from '../../core/runner/runner.ts';
import type { Kind } from '../../core/task/routes.ts';
import { MODEL_STAGES } from '../../core/task/routes.ts';
import type { Settings } from '../../core/task/settings.ts';
import { isActive, type Status } from '../../core/task/state.ts';
import type { Brief, Progress, Task } from '../../core/task/task.ts';
import { detectProject } from '../../languages/detect.ts';
import { masked } from '../../lib/mask.ts';
import { redact } from '../../lib/redact.ts';
import { attachmentName, unreadAttachments, whyUnread } from '../../messages/attachments.ts';
import { dryRun, localSuccess } from '../../messages/local-result.ts';
import { previewRoute } from '../../messages/plan.ts';
import { describeStop, latestChange, stopNotice } from '../../messages/stop.ts';
import { PROMPT_VOICE, RERUN_VOICE, type Voice } from '../../messages/voice.ts';
import { canAnswer, nextEvent, STOP } from './dialogue.ts';
import { TerminalHost } from './host.ts';
import type { LocalRepository } from './local-repository.ts';
import { Screen, toPlainText } from './screen.ts';

const EXIT_CODES: Partial<Record<Status, number>> = { succeeded: 0, failed: 1, waiting: 3, cancelled: 130 };

export interface LocalRequest {
  readonly issue: Pick<Brief, 'title' | 'body'>;
  /** By path. */
  readonly images: ReadonlyMap<string, Uint8Array>;
  readonly repository: LocalRepository;
  readonly settings: Settings;
  readonly isJson: boolean;
}

function draft(runner: Runner, { issue, images, repository, settings }: LocalRequest, kind: Kind | null): Task {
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
  const local = { ...settings, push_approval: 'never' as const };
  return runner.draft({
    repositoryId: repository.id,
    accountId: 'local',
    thread: repository.id,
    origin: null,
    brief,
    settings: local,
    kind,
    guidance: [],
    images: [...images.keys()],
  });
}

/** Runs one task to its end, asking its questions in the terminal if there is one. Gives the exit code. */
export async function fixLocally(request: LocalRequest, parts: RunnerDeps, signal: AbortSignal): Promise<number> {
  const [runner, screen] = [new Runner(parts), new Screen(process.stderr)];
  let task = draft(runner, request, null);
  const host = new TerminalHost(request.repository, parts.mirrors.of(task.repositoryId), request.images, (progress) =>
    screen.show(progress),
  );
  await parts.store.tasks.create(task);

  for (;;) {
    task = await runner.run(task.id, host, { signal, onStep: (stage, step) => screen.showStep(stage, step) });
    if (isActive(task.state.status)) {
      await runner.steer(task, STOP);
      continue;
    }
    const words = await describe(
      await runner.progress(task),
      canAnswer(task) ? PROMPT_VOICE : RERUN_VOICE,
      runner,
      parts.secrets,
    );
    (task.state.status === 'succeeded' && !request.isJson ? process.stdout : process.stderr).write(`\n${words}\n`);
    const event = await nextEvent(task, signal);
    if (!event) break;
    await runner.steer(task, event);
  }

  // Each text is redacted by itself, so that no mask can take a part of the JSON with it.
  const redacted = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? redact(value, parts.secrets) : value;
  if (request.isJson) console.log(JSON.stringify(toJson(await runner.progress(task)), redacted));
  return EXIT_CODES[task.state.status] ?? 1;
}

async function describe(progress: Progress, voice: Voice, runner: Runner, secrets: readonly string[]): Promise<string> {
  const { state } = progress.task;
  const change = latestChange(state);
  const diff = change && state.stop ? await runner.diff(progress.task, change.from, change.to) : '';
  const shown = masked({ progress, diff }, secrets);
  const { stop } = shown.progress.task.state;
  return toPlainText(stop ? stopNotice(shown.progress, stop, voice, shown.diff) : localSuccess(shown.progress));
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
    tests: proof?.status === 'proven' ? proof.frozen.tests.map(({ name }) => name) : [],
    answer: state.answer,
    unread: unreadAttachments(state).map((each) => ({
      name: attachmentName(each),
      reason: toPlainText(whyUnread(each.unread)),
    })),
    stop: state.stop && { cause: state.stop.cause, message: toPlainText(stopText(progress)) },
    spend: { usd, tokens, cached_tokens: cachedTokens, calls, minutes },
  };
}

function stopText(progress: Progress): string {
  const { stop } = progress.task.state;
  const { headline = '', detail = '' } = stop ? describeStop(progress, stop, RERUN_VOICE) : {};
  return `${headline}\n\n${detail || ''}`;
}

/** Shows what a task would do and could spend. No model is asked, so triage's part is left open. */
export async function previewFix(request: LocalRequest, parts: RunnerDeps): Promise<number> {
  const runner = new Runner(parts);
  const task = draft(runner, request, 'fix');
  const progress = await runner.progress(task);
  const project = await detectProject(await request.repository.files(), task.settings);
  const toolchain = `${project.description}; tests: ${project.testCommand ?? 'none'}`;
  const models = new Map(
    MODEL_STAGES.map((stage) => [
      stage,
      parts.models.pick({ taskId: task.id, stage, tier: 'primary', name: task.settings.models[stage] }).name,
    ]),
  );
  const json = {
    route: previewRoute(progress.steps),
    toolchain,
    models: Object.fromEntries(models),
    limits: task.settings.limits,
  };
  console.log(request.isJson ? JSON.stringify(json) : dryRun(progress, toolchain, models));
  return 0;
}
