import { setTimeout as sleep } from 'node:timers/promises';
import { shell } from '../../test/support/fixtures/ecosystems.ts';
import type { Site } from '../../test/support/story/site.ts';
import type { Issue } from '../../test/support/story/thread.ts';
import type { Options } from './options.ts';
import type { SeededRandom } from './random.ts';

const MAX_GAP_MS = 2000;
/** A fix's checks are created with their conclusions. Those of a person's commit are open while it is reviewed. */
const PUSH_TO_EVERY = 4;

/** The maintainers. They label issues and push to some of the pull requests, and never retry anything. */
export class Maintainers {
  readonly issues: Issue[] = [];
  readonly #site: Site;
  readonly #options: Options;
  readonly #toPushTo = new Set<Issue>();

  constructor(site: Site, options: Options) {
    this.#site = site;
    this.#options = options;
    // Exactly as many as it will get, so that a miscount holds a task back.
    const limit = Math.ceil(options.issues / options.repositories);
    const config = `${shell.files['.github/agent.yml']}max_open_pull_requests: ${limit}\n`;
    for (let i = 1; i <= options.repositories; i++) site.createRepo({ repo: shell, name: `repository-${i}`, config });
  }

  get haveLabelledAll(): boolean {
    return this.issues.length === this.#options.issues;
  }

  async labelIssues(random: SeededRandom, signal: AbortSignal): Promise<void> {
    const { repos } = this.#site;
    for (let i = 0; i < this.#options.issues; i++) {
      const issue = repos[i % repos.length].askForFix();
      this.issues.push(issue);
      if (i % PUSH_TO_EVERY === 0) this.#toPushTo.add(issue);
      await sleep(random.below('gap', MAX_GAP_MS), null, { signal });
    }
  }

  /** False when there was nothing to do. */
  pushToNewPulls(): boolean {
    const due = [...this.#toPushTo].filter(({ pull }) => pull);
    for (const issue of due) {
      const { pull } = issue;
      pull.push({ [shell.source]: `${pull.read(shell.source)}# Adds numbers.\n` }, 'Say what total does');
      this.#toPushTo.delete(issue);
    }
    return due.length > 0;
  }
}
