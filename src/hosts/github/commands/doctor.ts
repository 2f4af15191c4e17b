import { takesRecipe } from '../../../config/recipe.ts';
import type { Settings } from '../../../core/task/settings.ts';
import { examineModel } from '../../../doctor/model.ts';
import { doctorReport } from '../../../doctor/report.ts';
import { examineRepository } from '../../../doctor/repository.ts';
import { explainNetworkRefusal } from '../../../lib/network-refusal.ts';
import { masked } from '../../../lib/redact.ts';
import { likelyMessages } from '../../../messages/commit-message.ts';
import type { Diagnosis, Readiness } from '../../../store/readiness.ts';
import type { GitHubApp, Repository } from '../api/app.ts';
import { apiErrorOf, explainBlock, orNull } from '../api/errors.ts';
import type { GitHubDeps } from '../context.ts';
import { brokenRules } from '../preflight.ts';
import { ensureComment } from '../publish/comments.ts';
import { Publisher } from '../publish/publisher.ts';
import { mustSign, type Rules, rulesFor, UNREADABLE } from '../publish/rules.ts';
import { ENABLE_SIGNING } from '../publish/signing.ts';
import type { Decision } from '../threads/decision.ts';
import type { Request } from '../threads/request.ts';
import { type Command, requestWork } from './command.ts';

/** The issue number in a request that the dashboard made about the whole repository. */
export const NO_ISSUE = 0;

const RULES = 'Branch rules';
/** The hosts that GitHub runs itself. */
const ALWAYS_SIGNS = /^github\.com$|\.ghe\.com$/;

export const doctor: Command = {
  name: 'doctor',
  description: 'Installs and tests the repository, and says whether it is ready',
  allowedOn: 'issues-and-pulls',
  run: (invocation) => requestWork(invocation, { type: 'doctor' }, { words: null }),
};

/** Checks the repository and stores the result. The report is posted only if the request came from an issue. */
export async function runDoctor(
  repository: Repository,
  { key, number, settings }: Pick<Request, 'key' | 'number' | 'settings'>,
  deps: GitHubDeps,
  signal: AbortSignal,
): Promise<Decision> {
  const readiness = masked(await examine(repository, settings, deps, signal), deps.secrets);
  // An obstacle is cleared before a check is queued, so one that is recorded now is newer than this result.
  const last = await deps.store.readiness.latest(repository.key);
  if (!last?.readiness.obstacle) await deps.store.readiness.save(repository.key, readiness);
  if (number === NO_ISSUE) return { type: 'ignore' };
  // A refused report is not kept for later, since each try would install, test and call the model again.
  const posting = ensureComment(new Publisher(repository, deps), number, `reply:${key}`, doctorReport(readiness));
  if ((await orNull(posting, 403)) === null)
    deps.log.warn("GitHub refused doctor's report, which is on the dashboard. Check the App's access to issues");
  return { type: 'ignore' };
}

async function examine(
  repository: Repository,
  settings: Settings,
  deps: GitHubDeps,
  signal: AbortSignal,
): Promise<Readiness> {
  const base = settings.base ?? repository.defaultBranch;
  using _mirror = deps.mirrors.hold(repository.key);
  const mirror = deps.mirrors.of(repository.key);
  const remote = await repository.remote('read');
  const [commit] = (await mirror.fetch(remote, [`refs/heads/${base}`])).values();
  if (commit) await mirror.fetchSubmodules(remote.url, [commit]);
  const noCommit: Diagnosis = {
    subject: 'Repository',
    status: 'problem',
    finding: `There is no commit on \`${base}\`.`,
    cure: 'Push one, or correct `base`.',
  };
  const recipe = takesRecipe(settings) ? await deps.store.recipes.get(repository.key) : null;
  const { diagnoses, trial } = commit
    ? await examineRepository({ mirror, commit, settings, recipe, sandboxes: deps.sandboxes, signal })
    : { diagnoses: [noCommit], trial: null };
  const others = [await checkRulesets(deps.app, repository, settings, base), await examineModel(deps.models, signal)];
  return { diagnoses: [...diagnoses, ...others], trial };
}

/** Says whether the rules allow a new branch, and whether its commits must be signed. */
export function checkRulesets(...args: Parameters<typeof diagnoseRules>): Promise<Diagnosis> {
  return diagnoseRules(...args).catch(diagnoseRefusedRules);
}

async function diagnoseRules(
  app: GitHubApp,
  repository: Repository,
  settings: Settings,
  base: string,
): Promise<Diagnosis> {
  const subject = RULES;
  const branch = `${settings.branch_prefix}issue-1`;
  const [branchRules, baseRules] = [await rulesFor(repository, branch), await rulesFor(repository, base)];
  const { login: name, email } = await app.identity(repository);
  const task = {
    settings,
    brief: { title: 'Fix the bug' },
    state: { kind: null, parentKind: null, candidate: null },
  };
  const messages = likelyMessages({ task, issue: 1, author: { name, email } });
  const broken = brokenRules(branchRules, { branch, isNew: true, isMerge: false, email, messages });
  if (broken.length > 0) return { subject, status: 'problem', finding: broken.join(' ') };
  return { subject, ...describeSigning([...branchRules, ...baseRules], base, app.webUrl) };
}

function diagnoseRefusedRules(error: unknown): Diagnosis {
  const cure = explainBlock(error);
  if (!cure) throw error;
  return { subject: RULES, status: 'problem', finding: 'They could not be read.', cure };
}

function describeSigning(rules: Rules, base: string, webUrl: string): Omit<Diagnosis, 'subject'> {
  if (mustSign(rules)) {
    return ALWAYS_SIGNS.test(new URL(webUrl).hostname)
      ? { status: 'ok', finding: 'Commits must be signed, so GitHub will sign them.' }
      : { status: 'warning', finding: 'Commits must be signed, which this server may not do.', cure: ENABLE_SIGNING };
  }
  const hidden = rules.find(({ type }) => type === UNREADABLE);
  if (!hidden) {
    const caveat = 'Classic protection for a new branch shows only when it is pushed.';
    return { status: 'ok', finding: `None that the App can read is in the way. ${caveat}` };
  }
  return {
    status: 'warning',
    finding: `GitHub does not show the App the ${hidden.isClassic ? 'classic protection' : 'rulesets'} for \`${base}\`.`,
    cure: "Check them in the repository's settings. Commits are signed where GitHub can, in case they demand it.",
  };
}

/** Checks that GitHub accepts the App's key, and that the App has the permissions in the manifest. */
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
    const status = apiErrorOf(error)?.status;
    if (status === undefined) throw error;
    const [finding, advice] =
      status >= 500
        ? ['GitHub could not be reached.', explainNetworkRefusal(error) ?? "Check GHE_HOST and this machine's network."]
        : [`GitHub refused its key (status ${status}).`, "Check APP_ID, the private key and this machine's clock."];
    return { subject, status: 'problem', finding, cure: advice };
  }
}
