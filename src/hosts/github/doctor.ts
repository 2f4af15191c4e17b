import type { Settings } from '../../core/task/settings.ts';
import { examineModel } from '../../doctor/model.ts';
import { examineRepository } from '../../doctor/repository.ts';
import { masked } from '../../lib/mask.ts';
import { likelyMessages } from '../../messages/commit-message.ts';
import { doctorReport } from '../../messages/doctor.ts';
import type { Diagnosis, Readiness } from '../../store/readiness-types.ts';
import type { GitHubApp, Repository } from './api/app.ts';
import { faultOf } from './api/faults.ts';
import { brokenRules, requiresSignatures, rulesFor } from './host/rules.ts';
import type { GitHubDeps } from './parts.ts';
import type { Request } from './threads/request.ts';

/** The number in a request that the dashboard made about the whole repository. */
export const NO_ISSUE = 0;

/** Examines the repository and stores the result. Gives the comment to post, if there is an issue to post it on. */
export async function answerDoctor(
  repository: Repository,
  { number, settings }: Pick<Request, 'number' | 'settings'>,
  parts: GitHubDeps,
  signal: AbortSignal,
): Promise<string | null> {
  const readiness = masked(await examine(repository, settings, parts, signal), parts.secrets);
  await parts.store.readiness.save(repository.key, readiness);
  return number === NO_ISSUE ? null : doctorReport(readiness);
}

async function examine(
  repository: Repository,
  settings: Settings,
  parts: GitHubDeps,
  signal: AbortSignal,
): Promise<Readiness> {
  const base = settings.base ?? repository.defaultBranch;
  using _mirror = parts.mirrors.hold(repository.key);
  const mirror = parts.mirrors.of(repository.key);
  const remote = await repository.remote('read');
  const [commit] = (await mirror.fetch(remote, [`refs/heads/${base}`])).values();
  if (commit) await mirror.fetchSubmodules(remote.url, [commit]);
  const missing: Diagnosis = {
    subject: 'Repository',
    status: 'problem',
    finding: `There is no commit on \`${base}\`.`,
    cure: 'Push one, or mend `base`.',
  };
  const { diagnoses, trial } = commit
    ? await examineRepository({ mirror, commit, settings, sandboxes: parts.sandboxes, signal })
    : { diagnoses: [missing], trial: null };
  const others = [await examineRules(parts.app, repository, settings, base), await examineModel(parts.models, signal)];
  return { diagnoses: [...diagnoses, ...others], trial };
}

async function examineRules(
  app: GitHubApp,
  repository: Repository,
  settings: Settings,
  base: string,
): Promise<Diagnosis> {
  const subject = 'Rulesets';
  const branch = `${settings.branch_prefix}issue-1`;
  const [ours, theirs] = [await rulesFor(repository, branch), await rulesFor(repository, base)];
  const { login: name, email } = await app.identity(repository);
  const task = {
    settings,
    brief: { title: 'Mend the fault' },
    state: { kind: null, parentKind: null, candidate: null },
  };
  const messages = likelyMessages({ task, issue: 1, author: { name, email } });
  const broken = brokenRules(ours, { branch, isNew: true, isMerge: false, email, messages });
  if (broken.length > 0) return { subject, status: 'problem', finding: broken.join(' ') };
  const mustSign = requiresSignatures([...ours, ...theirs]);
  return {
    subject,
    status: 'ok',
    finding: mustSign ? 'Commits must be signed, so GitHub will sign them.' : 'None is in the way.',
  };
}

/** Whether GitHub takes the App's key, and the App has the permissions that the manifest asks for. */
export async function examineApp(app: GitHubApp, needed: Readonly<Record<string, string>>): Promise<Diagnosis> {
  const subject = 'GitHub App';
  try {
    const { data } = await app.api.apps.getAuthenticated();
    const granted = new Map(Object.entries(data?.permissions ?? {}));
    const lacking = Object.entries(needed).filter(
      ([name, level]) => granted.get(name) !== level && granted.get(name) !== 'write',
    );
    if (lacking.length === 0) return { subject, status: 'ok', finding: `GitHub knows it as ${data?.slug}.` };
    const finding = `It lacks permissions: ${lacking.map(([name, level]) => `${name} (${level})`).join(', ')}.`;
    return {
      subject,
      status: 'warning',
      finding,
      cure: "Add them in the App's settings on GitHub, and accept them in each installation.",
    };
  } catch (error) {
    const status = faultOf(error)?.status;
    if (status === undefined) throw error;
    return status >= 500
      ? {
          subject,
          status: 'problem',
          finding: 'GitHub could not be reached.',
          cure: "Check GHE_HOST and this machine's network.",
        }
      : {
          subject,
          status: 'problem',
          finding: `GitHub refused its key (status ${status}).`,
          cure: "Check APP_ID, the private key and this machine's clock.",
        };
  }
}
