import type { SettingsError } from '../../../config/agent-file.ts';
import type { Settings } from '../../../core/task/settings.ts';
import { masked } from '../../../lib/redact.ts';
import type { ActionResult, Actor } from '../../../web/ports.ts';
import type { Address } from '../api/app.ts';
import { apiErrorOf, explainBlock, isPermanent, rateLimitOf } from '../api/errors.ts';
import { TooEarly } from '../api/lag.ts';
import { EventContext } from '../context.ts';
import { type DashboardDeps, isServed } from './sign-in.ts';

export const done = (message: string): ActionResult => ({ ok: true, message });
export const refused = (message: string): ActionResult => ({ ok: false, message });

export const REFUSALS = {
  notServed: refused("The repository's owner is not in AGENT_ALLOWED_OWNERS."),
  notPermitted: refused(
    "This repository's agent.yml does not let you do that: see enabled, min_role and allowed_users.",
  ),
  accessLost: refused('The issue is gone, or the App has lost its access to the repository.'),
  outage: refused('GitHub is not responding. Try again in a moment.'),
  invalidSettings: ([first]: readonly SettingsError[]): ActionResult => {
    const where = [first?.file, first?.line && `line ${first.line}`, first?.key].filter(Boolean).join(', ');
    return refused(`agent.yml is invalid, so nothing was done. ${where}: ${first?.message}`);
  },
} as const;

/** Treats the press of a button as an event that the actor sent. */
export function contextOf(
  deps: DashboardDeps,
  address: Address,
  { name, isOperator }: Actor,
  taskId?: string,
): EventContext<DashboardDeps> {
  const sender = isOperator ? null : { login: name, type: 'User' };
  return new EventContext({ address, sender, dashboard: { isOperator, taskId } }, deps);
}

/** Acts only if the repository's settings allow it. A failure of GitHub becomes a refusal that says why. */
export async function ifPermitted(
  context: EventContext<DashboardDeps>,
  act: (settings: Settings) => Promise<ActionResult>,
): Promise<ActionResult> {
  try {
    if (!isServed(context.deps, (await context.repository()).ref.owner)) return REFUSALS.notServed;
    const permission = await context.permission();
    if (permission.status === 'denied') return REFUSALS.notPermitted;
    if (permission.status === 'invalid')
      return REFUSALS.invalidSettings(masked(permission.errors, context.deps.secrets));
    const result = await act(permission.settings);
    context.deps.queue.nudge();
    return result;
  } catch (error) {
    return refusalFor(error);
  }
}

/** Rethrows an error that did not come from GitHub. */
export function refusalFor(error: unknown): ActionResult {
  const block = explainBlock(error);
  if (block) return refused(block);
  if (isPermanent(error)) return REFUSALS.accessLost;
  if (error instanceof TooEarly || apiErrorOf(error) || rateLimitOf(error)) return REFUSALS.outage;
  throw error;
}
