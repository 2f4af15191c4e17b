import type { UsedRuntime } from '../core/task/runtimes.ts';
import type { EnvironmentPlan } from '../environment/plan.ts';
import { describeRuntime } from '../messages/environment.ts';
import type { Diagnosis } from '../store/readiness.ts';

export function diagnoseRuntime(used: UsedRuntime): Diagnosis {
  if (used.deviation === null) return { subject: 'Runtime', status: 'ok', finding: describeRuntime(used) };
  return {
    subject: 'Runtime',
    status: 'warning',
    finding: `${describeRuntime(used)} ${used.deviation}`,
    cure: `To choose the version yourself, set \`runtimes.${used.runtime}\`.`,
  };
}

export function diagnoseInstallWarning(finding: string): Diagnosis {
  const cure = 'To choose the versions yourself, commit a lockfile that installs, or give the command in `setup`.';
  return { subject: 'Install', status: 'warning', finding, cure };
}

/** Lists the settings that were filled in from the repository's other files, and what could not be. */
export function diagnosePlan({ sources, warnings }: EnvironmentPlan): Diagnosis[] {
  const subject = 'Environment';
  const detail = sources.map(({ key, value, file }) => `${key}: ${value} (${file})`).join('\n');
  const read: Diagnosis = { subject, status: 'ok', finding: 'These settings were read from the repository.', detail };
  return [...(detail ? [read] : []), ...warnings.map((finding) => ({ subject, status: 'warning' as const, finding }))];
}

export function diagnoseRecipe(recipe: string | null): Diagnosis[] {
  const finding = 'A model wrote the settings below, and this check used them. Read them before you paste them.';
  return recipe === null ? [] : [{ subject: 'Recipe', status: 'ok', finding, settings: [recipe] }];
}
