import { Links } from '../../../store/links.ts';
import type { ActionResult, Actor, Click, KnownRepository, StoredReadiness } from '../../../web/ports.ts';
import { addressOf } from '../api/app.ts';
import { AccessLost, explainBlock, orNull } from '../api/errors.ts';
import { NO_ISSUE } from '../commands/doctor.ts';
import type { EventContext } from '../context.ts';
import { NO_ACCESS, refusedByGitHub, SUSPENDED } from '../obstacles.ts';
import { questionThread } from '../threads/request.ts';
import { submit } from '../threads/submit.ts';
import type { Issue } from '../webhooks/payloads.ts';
import { RepositoryListing } from './listing.ts';
import { contextOf, done, ifPermitted, REFUSALS, refusalFor } from './permission.ts';
import { type DashboardDeps, isServed } from './sign-in.ts';

const BLANK_ISSUE: Issue = { number: NO_ISSUE, title: '', labels: [], comments: 0, updated_at: '' };

/** The part of the dashboard's host that is about whole repositories. */
export class GitHubRepositories {
  readonly #deps: DashboardDeps;
  readonly #listing: RepositoryListing;

  constructor(deps: DashboardDeps) {
    this.#deps = deps;
    this.#listing = new RepositoryListing(deps);
  }

  async checkReadiness(repositoryId: string, click: Click): Promise<ActionResult> {
    const [repository] = await this.#deps.store.repositories.named([repositoryId]);
    if (!repository) return REFUSALS.accessLost;
    const context = contextOf(this.#deps, addressOf(repository.accountId, repository.id), click.actor);
    try {
      if (await meetsObstacle(context)) return done('The repository is not ready.');
    } catch (error) {
      return refusalFor(error);
    }
    const submission = { key: `dashboard:doctor:${click.id}`, issue: BLANK_ISSUE, isOnPull: false };
    return ifPermitted(context, async (settings) => {
      await submit(context, { ...submission, verb: 'doctor', intent: { type: 'doctor' }, settings });
      return done('The check is queued.');
    });
  }

  async mayChangeLessons(repositoryId: string, actor: Actor): Promise<ActionResult> {
    const [repository] = await this.#deps.store.repositories.named([repositoryId]);
    if (!repository) return REFUSALS.accessLost;
    return ifPermitted(contextOf(this.#deps, addressOf(repository.accountId, repository.id), actor), async () =>
      done('You may do that.'),
    );
  }

  async readiness(repositoryId: string): Promise<StoredReadiness> {
    const { store } = this.#deps;
    const thread = questionThread(await new Links(store, repositoryId).threadOf(NO_ISSUE));
    // Read the requests before the result, so that a check which ends in between is not shown without its result.
    const isChecking = (await store.inbox.pendingRequests(thread)).length > 0;
    return { isChecking, last: await store.readiness.latest(repositoryId) };
  }

  refreshRepositories(): Promise<ActionResult | null> {
    return this.#listing.refresh();
  }

  async repositories(ids: readonly string[] | null): Promise<KnownRepository[]> {
    const { store, app } = this.#deps;
    return (await store.repositories.named(ids)).map(({ id, name }) => ({ id, name, url: `${app.webUrl}/${name}` }));
  }
}

/** Looks for what would keep a check from starting, and records it as the check's result. */
async function meetsObstacle(context: EventContext<DashboardDeps>): Promise<boolean> {
  const { deps, address, repositoryKey } = context;
  const { app, store } = deps;
  try {
    if (!isServed(deps, (await context.repository()).ref.owner)) return false;
    // Reading the settings records an obstacle, or clears the last one.
    await context.settings();
    return (await store.readiness.latest(repositoryKey))?.readiness.obstacle !== undefined;
  } catch (error) {
    const block = explainBlock(error);
    if (block) await store.readiness.save(repositoryKey, refusedByGitHub(block));
    else if (error instanceof AccessLost) {
      const found = await orNull(app.api.apps.getInstallation({ installation_id: address.installationId }), 404);
      await store.readiness.save(repositoryKey, found?.data.suspended_at ? SUSPENDED : NO_ACCESS);
    } else throw error;
    return true;
  }
}
