import { setTimeout as sleep } from 'node:timers/promises';
import type { NamedRepository } from '../../../store/repositories.ts';
import type { ActionResult } from '../../../web/ports.ts';
import { explainBlock, isPermanent, rateLimitOf } from '../api/errors.ts';
import { ARCHIVED, NO_ACCESS, SUSPENDED } from '../obstacles.ts';
import { done, refused } from './permission.ts';
import { type DashboardDeps, isServed } from './sign-in.ts';

const PER_PAGE = 100;
/** One reading takes at most this many pages, of installations and of repositories together. */
const MAX_PAGES = 500;
/** A larger list is read less often, since it is paid for from the rate limit that tasks use. */
const PAUSE_MS = { shortest: 60_000, perPage: 10_000 };
const PAGE_WAIT_MS = 3000;

const RESULTS = {
  running: done('The list is still being read from GitHub. Reload the page in a moment.'),
  tooLong: refused('The App has too many repositories to read at once. The others appear with their first event.'),
  failed: (error: unknown) =>
    refused(`This list may be incomplete. ${explainBlock(error) ?? 'GitHub did not answer. Try again in a minute.'}`),
} as const;

/** Brings the stored repositories up to date with GitHub's, since a webhook can be lost or older than the database. */
export class RepositoryListing {
  readonly #deps: DashboardDeps;
  #latest: Promise<ActionResult | null> = Promise.resolve(null);
  #dueAt = 0;

  constructor(deps: DashboardDeps) {
    this.#deps = deps;
  }

  /** Starts a reading if one is due, and waits for it briefly. Returns null if the list is complete. */
  refresh(): Promise<ActionResult | null> {
    if (Date.now() >= this.#dueAt) this.#latest = this.#read();
    return Promise.race([this.#latest, sleep(PAGE_WAIT_MS, RESULTS.running, { ref: false })]);
  }

  async #read(): Promise<ActionResult | null> {
    const reading = new Reading(this.#deps);
    this.#dueAt = Number.POSITIVE_INFINITY;
    try {
      await reading.run();
      return null;
    } catch (error) {
      if (error instanceof TooManyPages) return RESULTS.tooLong;
      this.#deps.log.warn({ err: error }, "The App's repositories could not be listed");
      return RESULTS.failed(error);
    } finally {
      this.#dueAt = Date.now() + Math.max(PAUSE_MS.shortest, reading.pages * PAUSE_MS.perPage);
    }
  }
}

class TooManyPages extends Error {}

/** One pass over the installations. It deletes nothing: only a webhook is trusted to purge a repository. */
class Reading {
  pages = 0;
  readonly #deps: DashboardDeps;
  /** The repositories that were known at the start, and that GitHub has not listed yet. */
  #unlisted = new Map<string, NamedRepository>();

  constructor(deps: DashboardDeps) {
    this.#deps = deps;
  }

  /** An installation that GitHub refuses does not hide the others. Its error is thrown at the end. */
  async run(): Promise<void> {
    const { app, store } = this.#deps;
    this.#unlisted = new Map((await store.repositories.named(null)).map((known) => [known.id, known]));
    const installations = await app.api.paginate(app.api.apps.listInstallations, { per_page: PER_PAGE }, ({ data }) => {
      this.#countPage();
      return data;
    });
    const refusals: unknown[] = [];
    for (const { id, account, suspended_at: suspendedAt } of installations) {
      if (suspendedAt || !isServed(this.#deps, account?.login ?? '')) continue;
      await this.#readInstallation(Number(id)).catch((error: unknown) => {
        if (!isPermanent(error) && !rateLimitOf(error)) throw error;
        refusals.push(error);
      });
    }
    if (refusals.length > 0) throw refusals[0];

    const suspended = new Set(installations.filter((each) => each.suspended_at).map(({ id }) => String(id)));
    for (const { id, accountId, name } of this.#unlisted.values()) {
      if (isServed(this.#deps, ownerOf(name)))
        await store.readiness.save(id, suspended.has(accountId) ? SUSPENDED : NO_ACCESS);
    }
  }

  async #readInstallation(installationId: number): Promise<void> {
    const { app, store } = this.#deps;
    const api = await app.listingClient(installationId);
    const accountId = String(installationId);
    for await (const { data } of api.paginate.iterator(api.apps.listReposAccessibleToInstallation, {
      per_page: PER_PAGE,
    })) {
      this.#countPage();
      const usable = [];
      for (const { id: number, full_name: name, archived } of data) {
        const id = String(number);
        const known = this.#unlisted.get(id);
        this.#unlisted.delete(id);
        if (known?.name !== name || known?.accountId !== accountId)
          await store.repositories.remember({ id, accountId, name });
        if (archived) await store.readiness.save(id, ARCHIVED);
        else usable.push(id);
      }
      await store.readiness.clear(usable, ['suspended', 'no-access', 'archived']);
    }
  }

  #countPage(): void {
    if (++this.pages > MAX_PAGES) throw new TooManyPages();
  }
}

function ownerOf(fullName: string): string {
  return fullName.slice(0, fullName.indexOf('/'));
}
