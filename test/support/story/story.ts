import { APP } from '../github/basics.ts';
import { Script } from '../model/script.ts';
import { Site } from './site.ts';

/** One test's use of a world, with repositories and a model script of its own. */
export class Story {
  model = new Script();

  constructor(world) {
    Object.assign(this, { world, app: world.app, github: new Site(world.github) });
    world.model.script = this.model;
    world.app.log = '';
  }

  /** Returns a line for each violation of the invariants that every story shares. */
  violations() {
    const { github, model } = this.world;
    const pushedToDefault = ({ botPushes, record }) =>
      botPushes.some(({ ref }) => ref === `refs/heads/${record.defaultBranch}`);
    return [
      ...this.#leaks('The model', this.model.requests),
      ...this.#leaks('GitHub', this.github.requests),
      ...this.github.repos
        .filter(pushedToDefault)
        .map(({ record }) => `Redgreen pushed to the default branch of ${record.name}`),
      ...this.model.violations.map((violation) => `The model got an invalid request. ${violation}`),
      ...github.takeMismatches().map((mismatch) => `Against GitHub's schema: ${mismatch}`),
      ...[...github.gaps.splice(0), ...model.gaps.splice(0)].map((gap) => `A fake server lacks a feature: ${gap}`),
    ];
  }

  /** Returns a line for each of Redgreen's comments that the test never read. Every task has a status comment. */
  unreadComments() {
    return this.github.repos
      .flatMap(({ record }) => record.comments)
      .filter(({ user, body, isRead }) => user === APP.bot && !isRead && !body.startsWith('<!-- redgreen:status:'))
      .map(({ issue, body }) => `The test did not read this comment on #${issue.number}: ${body.slice(0, 300)}`);
  }

  #leaks(receiver, requests) {
    const sent = JSON.stringify(requests.map(({ path, query, body }) => [path, query, body]));
    return this.world.secrets
      .filter(([, secret]) => sent.includes(secret))
      .map(([name]) => `${receiver} was sent ${name}`);
  }
}
