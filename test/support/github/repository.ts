// One repository's records, and what follows when its refs move.
import fs from 'node:fs';
import path from 'node:path';
import { BareRepository } from './bare.ts';
import { APP, found, nextId, refusal, ZERO_SHA } from './basics.ts';
import * as accountJson from './json/accounts.ts';
import * as commitJson from './json/commits.ts';
import { followHeads } from './pulls.ts';

export class Repository {
  id = nextId();
  formerNames = [];
  people = new Map(); // login → permission
  issues = []; // Pull requests are issues with a `head`.
  labels = [];
  checks = [];
  suites = [];
  statuses = [];
  workflowRuns = [];
  rules = []; // One with a `branch` holds for that branch alone.
  /** Classic protection by branch, as GraphQL's `refUpdateRule`. Null is protection that the App is not shown. */
  protections = {};
  signed = new Set();
  signsCommits = true;
  pushes = [];
  refs = new Map();
  allowsDrafts = true;
  onComment = () => {};

  constructor(github, { owner, name, installation, parent, defaultBranch = 'main' }) {
    Object.assign(this, { github, owner, name, installation, parent, defaultBranch });
    this.git = new BareRepository(path.join(github.dir, `${this.id}.git`), defaultBranch);
    github.repos.push(this);
  }

  get fullName() {
    return `${this.owner.login}/${this.name}`;
  }
  get api() {
    return `${this.github.api}/repos/${this.fullName}`;
  }
  get web() {
    return `${this.github.url}/${this.fullName}`;
  }
  get pulls() {
    return this.issues.filter((item) => item.head);
  }
  get comments() {
    return this.issues.flatMap((item) => item.comments);
  }
  get reviewComments() {
    return this.pulls.flatMap((item) => item.reviewComments);
  }

  issue = (number) => {
    const item = found(this.issues[Number(number) - 1]);
    if (item.deleted) throw refusal(410, 'This issue was deleted');
    return item;
  };
  pull = (number) => found(this.pulls.find((item) => item.number === Number(number)));
  tip = (branch) => this.refs.get(`refs/heads/${branch}`);
  branchAt = (sha) =>
    [...this.refs].find(([ref, tip]) => tip === sha && ref.startsWith('refs/heads/'))?.[0].slice(11) ?? null;
  permissionOf = (login) => this.people.get(login) ?? 'none';

  emit(event, sender, payload) {
    if (!this.installation) return;
    const {
      github,
      installation: { id },
    } = this;
    github.hooks.emit(event, {
      ...payload,
      repository: accountJson.repository(this),
      organization: accountJson.organization(github, this.owner),
      sender: accountJson.user(github, sender),
      installation: { id, node_id: `IN_${id}` },
    });
  }

  rename(sender, name) {
    const from = this.name;
    this.formerNames.push(from);
    this.name = name;
    this.emit('repository', sender, { action: 'renamed', changes: { repository: { name: { from } } } });
  }

  /** Refuses each push with these words, unless the shell condition holds. `$new` is the pushed commit. */
  refusePushes(words, unless = 'false') {
    const script = `#!/bin/sh\nread old new ref\n${unless} && exit 0\necho '${words}' >&2\nexit 1\n`;
    fs.mkdirSync(path.join(this.git.dir, 'hooks'), { recursive: true });
    fs.writeFileSync(path.join(this.git.dir, 'hooks/pre-receive'), script, { mode: 0o755 });
  }

  /** Moves a ref, or deletes it when there is no sha. */
  setRef(sender, ref, sha) {
    this.git.run(sha ? ['update-ref', ref, sha] : ['update-ref', '-d', ref]);
    this.noticePushes(sender);
  }

  commit(sender, branch, files, message, from = this.defaultBranch) {
    const sha = this.git.commitFiles(this.tip(branch) ?? this.tip(from), files, message, sender.login);
    this.setRef(sender, `refs/heads/${branch}`, sha);
    return sha;
  }

  /** Compares the refs on disk with those last seen, then records and announces the difference. */
  noticePushes(sender) {
    const earlier = this.refs;
    this.refs = this.git.refs();
    for (const ref of new Set([...earlier.keys(), ...this.refs.keys()])) {
      const [before, after] = [earlier.get(ref), this.refs.get(ref)];
      if (before === after || ref.startsWith('refs/pull/')) continue;
      const push = {
        id: nextId(),
        ref,
        before,
        after,
        forced: Boolean(before && after) && !this.git.contains(after, before),
        byBot: sender === APP.bot,
      };
      this.pushes.push(push);
      this.#announce(sender, push);
    }
    followHeads(this.parent ?? this, sender);
  }

  #announce(sender, { ref, before, after, forced }) {
    const describe = (sha) => ({
      ...commitJson.headCommit(this, sha),
      distinct: true,
      url: `${this.web}/commit/${sha}`,
    });
    const commits = after ? (before ? this.git.between(before, after) : [after]).map(describe) : [];
    this.emit('push', sender, {
      ref,
      before: before ?? ZERO_SHA,
      after: after ?? ZERO_SHA,
      created: !before,
      deleted: !after,
      forced,
      base_ref: null,
      compare: `${this.web}/compare`,
      commits,
      head_commit: commits.at(-1) ?? null,
      pusher: { name: sender.login, email: null },
    });
  }
}
