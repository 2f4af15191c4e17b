import type { Download } from '../../core/task/attachment.ts';
import type { Commit, Pins } from '../../core/task/change.ts';
import type { Heads, Host, IssueHit } from '../../core/task/host.ts';
import type { Referenced } from '../../core/task/link.ts';
import { type DeliveryResult, failed, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Reference } from '../../core/task/reference.ts';
import { routeOf } from '../../core/task/routes.ts';
import type { Cancellation } from '../../core/task/stop.ts';
import type { Progress, Task } from '../../core/task/task.ts';
import { likelyMessages } from '../../messages/commit-message.ts';
import { Links } from '../../store/links.ts';
import { GitError } from '../../workspace/git.ts';
import type { Mirror, Remote } from '../../workspace/mirror.ts';
import type { Repository } from './api/app.ts';
import { fetchAttachment } from './api/attachments.ts';
import { withRetry } from './api/client.ts';
import { AccessLost, gone, orNull, toOutcome } from './api/errors.ts';
import { isRecent, TooEarly } from './api/lag.ts';
import type { GitHubDeps } from './context.ts';
import { brokenRules, preflight } from './preflight.ts';
import { ensureSubtask } from './publish/comments.ts';
import { Publisher } from './publish/publisher.ts';
import { ensurePull } from './publish/pull-request.ts';
import { issueBranch, push } from './publish/push.ts';
import { report } from './publish/report.ts';
import { mustSign, type Rules, rulesFor } from './publish/rules.ts';
import { readReference } from './references/read.ts';
import { searchIssues } from './search-issues.ts';
import { passOnMention } from './threads/pass-on.ts';
import type { GitHubTask, Origin } from './threads/request.ts';

interface CurrentPull {
  readonly number: number;
  readonly base: { readonly ref: string };
  readonly head: { readonly sha: string };
}

/** The `Host` for one run of one task on GitHub. */
export class GitHubHost implements Host {
  /** Reports are spaced out, because comment edits count against GitHub's limit of 500 writes an hour. */
  readonly reportEveryMs = 20_000;
  readonly #task: Task;
  readonly #origin: Origin;
  readonly #deps: GitHubDeps;
  readonly #mirror: Mirror;
  readonly #links: Links;
  readonly #rules = new Map<string, Rules>();
  #opening: Promise<Publisher> | null = null;

  constructor(task: GitHubTask, deps: GitHubDeps) {
    this.#task = task;
    this.#origin = task.origin;
    this.#deps = deps;
    this.#mirror = deps.mirrors.of(task.repositoryId);
    this.#links = new Links(deps.store, task.repositoryId);
  }

  fetch(): Promise<Outcome<Heads>> {
    return this.#attemptReopened(async ({ repository }) => {
      const current = await this.#currentPull(repository);
      const baseName = await this.#baseName(repository, current);
      const headRef = current && this.#headRef(current);
      const refs = [`refs/heads/${repository.defaultBranch}`, `refs/heads/${baseName}`, ...(headRef ? [headRef] : [])];
      const remote = await repository.remote('read');
      const tips = await withRetry(() => this.#mirror.fetch(remote, [...new Set(refs)]));
      if (current && headRef?.startsWith('refs/pull/'))
        tips.set(headRef, await this.#pullHead(remote, tips.get(headRef), current.head.sha));
      await this.#fetchReplacedStart(remote);
      await this.#mirror.fetchSubmodules(remote.url, [...tips.values()]);
      const [trusted, base, head = null] = refs.map((ref) => tips.get(ref));
      if (!trusted) return this.#withoutDefaultBranch(repository);
      if (!base) return withoutBase(baseName);
      return headRef && !head ? gone("The pull request's branch is deleted.") : passed({ base, head, trusted });
    });
  }

  preflight(): Promise<Outcome<null>> {
    return this.#attempt(async ({ repository }) => {
      const [task, origin, links, { store }] = [this.#task, this.#origin, this.#links, this.#deps];
      const outcome = await preflight({
        task,
        origin,
        repository,
        links,
        store,
        brokenRules: () => this.#brokenRules(repository),
      });
      if (outcome.status === 'cancelled') await confirmWithdrawal(repository, origin, outcome.cancellation);
      return outcome;
    });
  }

  commitAuthor(): Promise<Outcome<{ author: Commit['author']; issue: number | null }>> {
    return this.#attempt(async ({ repository }) =>
      passed({ author: await this.#author(repository), issue: this.#origin.issue }),
    );
  }

  attachment(address: string, signal: AbortSignal): Promise<Outcome<Download>> {
    return this.#attempt(async ({ repository }) =>
      passed(await fetchAttachment(address, { ...this.#origin, repository, webUrl: this.#deps.app.webUrl }, signal)),
    );
  }

  referenced(reference: Reference, pins: Pins): Promise<Outcome<Referenced>> {
    const source = { origin: this.#origin, history: this.#mirror.history, pins, webUrl: this.#deps.app.webUrl };
    return this.#attempt(async ({ repository }) => passed(await readReference(reference, { ...source, repository })));
  }

  async searchIssues(query: string): Promise<IssueHit[]> {
    return searchIssues((await this.#publisher()).repository, query, this.#origin.issue);
  }

  openSubtask(subtask: { key: string; title: string; body: string }): Promise<Outcome<number>> {
    return this.#attempt(async (publisher) =>
      passed(await ensureSubtask(publisher, this.#origin.number, publisher.mask(subtask))),
    );
  }

  deliver(progress: Progress): Promise<Outcome<DeliveryResult>> {
    return this.#attemptReopened<DeliveryResult>(async (publisher) => {
      const [{ task }, origin, { repository }] = [progress, this.#origin, publisher];
      if (!task.state.commit) throw new Error('There is no commit to deliver.');
      const base = await this.#baseName(repository, await this.#currentPull(repository));
      // Push nothing if the base branch is gone, because no pull request could be opened.
      if (!origin.pull && origin.base && !(await currentName(repository, base))) return withoutBase(base);
      const pushed = await push(publisher, this.#mirror, {
        task,
        origin,
        commit: task.state.commit,
        // Sign if the base requires signatures too: GitHub would accept an unsigned push, and then refuse the merge.
        mustSign: async (branch) => mustSign([...(await this.#rulesFor(branch)), ...(await this.#rulesFor(base))]),
      });
      if (pushed.status !== 'passed') return pushed;
      if (!pushed.output) return passed({ status: 'moved' });

      const number =
        origin.pull?.number ??
        (await ensurePull(publisher, this.#mirror, publisher.mask(progress), origin, { ...pushed.output, base }));
      if (!origin.pull) await this.#links.addPull(number, origin.number);
      return passed({ status: 'delivered', delivery: { ...pushed.output, pull: { number } } });
    });
  }

  async report(progress: Progress): Promise<void> {
    try {
      // A report is repeated until it succeeds, so a crash cannot lose the change that a mention asks for.
      await passOnMention({ ...progress.task, origin: this.#origin }, this.#deps);
      const publisher = await this.#publisher();
      const shared = { runner: this.#deps.runner, mirror: this.#mirror, links: this.#links, origin: this.#origin };
      await report({ ...shared, publisher, progress: publisher.mask(progress) });
    } catch (error) {
      if (!(error instanceof AccessLost)) throw error;
    }
  }

  /** Returns the pull request that the task builds on. */
  async #currentPull({ api, ref }: Repository): Promise<CurrentPull | null> {
    const { pull, botBranch, number } = this.#origin;
    return pull || botBranch ? (await api.pulls.get({ ...ref, pull_number: pull?.number ?? number })).data : null;
  }

  /**
   * A branch that the task does not push to is read by its pull ref. A fork's is then never confused with a local branch
   * of the same name, and a bot's can be read after the bot has deleted it.
   */
  #headRef({ number }: CurrentPull): string {
    const { pull } = this.#origin;
    return pull && routeOf(this.#task.state.kind).pushes ? `refs/heads/${pull.branch}` : `refs/pull/${number}/head`;
  }

  /** Bots force-push often, and a worker that takes over a repair needs the commit that it was made on. */
  async #fetchReplacedStart(remote: Remote): Promise<void> {
    const start = this.#origin.botBranch && this.#task.state.pins?.start;
    if (!start || (await this.#mirror.history.has(start))) return;
    await this.#mirror.fetchCommit(remote, start).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
    });
  }

  /** A pull ref can lag behind the API for hours, so the commit is fetched by its hash unless the ref has it. */
  async #pullHead(remote: Remote, tip: string | undefined, head: string): Promise<string> {
    const { history } = this.#mirror;
    if (tip && (await history.has(head)) && (await history.contains(tip, head))) return tip;
    await withRetry(() => this.#mirror.fetchCommit(remote, head));
    return head;
  }

  /** Returns the base branch's current name. When a branch is renamed, GitHub retargets its pull requests. */
  async #baseName(repository: Repository, pull: CurrentPull | null): Promise<string> {
    const { base } = this.#origin;
    if (pull) return pull.base.ref;
    return base === null ? repository.defaultBranch : ((await currentName(repository, base)) ?? base);
  }

  async #branches(repository: Repository): Promise<string[]> {
    const remote = await repository.remote('read');
    return withRetry(() => this.#mirror.branches(remote));
  }

  /** If other branches exist, the default branch was just renamed, and the next attempt gets its new name. */
  async #withoutDefaultBranch(repository: Repository): Promise<Outcome<never>> {
    return (await this.#branches(repository)).length === 0
      ? failed({ type: 'environment', summary: 'The repository is empty: push a first commit.' })
      : { status: 'errored', reason: `The default branch, \`${repository.defaultBranch}\`, was renamed or deleted.` };
  }

  async #author(repository: Repository): Promise<Commit['author']> {
    const { login, email } = await this.#deps.app.identity(repository);
    return { name: login, email };
  }

  async #brokenRules(repository: Repository): Promise<string[]> {
    const [task, { pull, issue }] = [this.#task, this.#origin];
    const branch = pull?.branch ?? issueBranch(task, this.#origin, await this.#branches(repository)).free;
    const author = await this.#author(repository);
    return brokenRules(await this.#rulesFor(branch), {
      branch,
      isNew: !pull,
      isMerge: task.state.kind === 'update',
      email: author.email,
      messages: likelyMessages({ task, issue, author }),
    });
  }

  async #rulesFor(branch: string): Promise<Rules> {
    const rules = this.#rules.get(branch) ?? (await rulesFor((await this.#publisher()).repository, branch));
    this.#rules.set(branch, rules);
    return rules;
  }

  /** Opens the repository again, since its default branch may have another name than when the run began. */
  #attemptReopened<T>(act: (publisher: Publisher) => Promise<Outcome<T>>): Promise<Outcome<T>> {
    this.#opening = null;
    return this.#attempt(act);
  }

  #attempt<T>(act: (publisher: Publisher) => Promise<Outcome<T>>): Promise<Outcome<T>> {
    return this.#publisher()
      .then(act)
      .catch((error: unknown) => toOutcome(error, this.#task.state.pauses));
  }

  #publisher(): Promise<Publisher> {
    this.#opening ??= this.#deps.app.repository(this.#origin).then(
      (repository) => new Publisher(repository, this.#deps),
      (error: unknown) => {
        this.#opening = null;
        throw error;
      },
    );
    return this.#opening;
  }
}

/** An issue can still look closed or unlabelled as it was before the request. Only a later event shows that it is. */
async function confirmWithdrawal(
  { api, ref }: Repository,
  { number, askedAt }: Origin,
  { cause }: Cancellation,
): Promise<void> {
  if (!askedAt || !isRecent(askedAt) || (cause !== 'closed' && cause !== 'unlabelled')) return;
  const events = await api.paginate(api.issues.listEvents, { ...ref, issue_number: number, per_page: 100 });
  const last = events.findLast(({ event }) => event === (cause === 'closed' ? 'closed' : 'unlabeled'));
  if (!last || Date.parse(last.created_at) < Date.parse(askedAt)) throw new TooEarly();
}

/** Returns a branch's current name, or null if there is no such branch. GitHub redirects former names. */
async function currentName({ api, ref }: Repository, branch: string): Promise<string | null> {
  return (await orNull(api.repos.getBranch({ ...ref, branch }), 404))?.data.name ?? null;
}

function withoutBase(name: string): Outcome<never> {
  const remedy = 'Push it or restore it, or name another with `/agent fix --base <branch>`.';
  return failed({ type: 'environment', summary: `There is no branch \`${name}\` to build on. ${remedy}` });
}
