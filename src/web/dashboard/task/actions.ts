import { awaitsApproval } from '../../../core/pipeline/commands.ts';
import { hasEnded, type State } from '../../../core/task/state.ts';
import { TaskHistory } from '../../../store/task-history.ts';
import type { ActionRequest } from '../../auth/auth.ts';
import type { ActionResult } from '../../ports.ts';
import { DASHBOARD_PATH, NEEDS_PATH, taskPath, withQuery } from '../../urls.ts';
import type { DashboardDeps } from '../deps.ts';
import { notFound, seeOther } from '../frame.ts';
import { MAX_GUIDANCE_LENGTH } from './decision.ts';
import { showTask, taskIdOf } from './page.ts';

export const TASK_ACTIONS = ['approve', 'retry', 'stop'] as const;

/** A refusal is shown on the task's page, wherever the button was, with the guidance that was typed. */
export async function actOnTask(
  deps: DashboardDeps,
  request: ActionRequest,
  action: (typeof TASK_ACTIONS)[number],
): Promise<Response> {
  const { host, store } = deps;
  const { form, click } = request;
  const taskId = taskIdOf(request);
  const repositoryId = await new TaskHistory(store.db, taskId).repositoryId();
  if (!repositoryId || !(await request.mayChange(repositoryId))) return notFound(deps, request);

  const { state } = await store.tasks.get(taskId);
  const seen = { taskId, stops: Number.parseInt(form.get('stops') ?? '', 10) };
  const guidance = form.get('guidance')?.trim() || null;
  const result = await {
    approve: () => host.approve(seen, click),
    retry: async () => checkGuidance(guidance, state) ?? host.retry(seen, guidance, click),
    stop: () => host.stop(taskId, click),
  }[action]();
  if (!result.ok) return showTask(deps, request, { error: result.message, guidance });

  const page = [DASHBOARD_PATH, NEEDS_PATH].find((path) => path === form.get('return_to')) ?? taskPath(taskId);
  return seeOther(withQuery(page, { done: action === 'retry' && hasEnded(state.status) ? 'restart' : action }));
}

function checkGuidance(guidance: string | null, state: State): ActionResult | null {
  if (guidance && guidance.length > MAX_GUIDANCE_LENGTH)
    return { ok: false, message: `The guidance is longer than ${MAX_GUIDANCE_LENGTH} characters. Shorten it.` };
  if (!guidance && awaitsApproval(state))
    return { ok: false, message: 'A retry would only wait for approval again. Approve, or say what should change.' };
  return null;
}
