// A repository as people use it and see it.
import { finishWorkflow } from '../github/actions.ts';
import { APP, account } from '../github/basics.ts';
import { openIssue } from '../github/issues.ts';
import { openPull } from '../github/pulls.ts';
import { Repository } from '../github/repository.ts';
import { bareEnv, git, run, tempDir, writeFiles } from '../shell.ts';
import { MAINTAINER, OTHER_BOT, OUTSIDER } from './people.ts';
import { Pull } from './pull.ts';
import { Issue } from './thread.ts';

export class Repo {
  constructor(server, { fixture, installation, files, config, empty, name = 'calculator', defaultBranch }) {
    const record = new Repository(server, { owner: installation.owner, installation, name, defaultBranch });
    record.people = new Map([
      [MAINTAINER, 'write'],
      [OUTSIDER, 'read'],
      [OTHER_BOT, 'write'],
    ]);
    Object.assign(this, { server, fixture, record, git: record.git });
    if (empty) return;
    this.push(
      record.defaultBranch,
      { ...fixture.files, ...files, ...(config && { '.github/agent.yml': config }) },
      'Begin',
    );
  }

  /** The records of all of Redgreen's comments, which then count as read. */
  get botComments() {
    const comments = this.record.comments.filter(({ user }) => user === APP.bot);
    for (const comment of comments) comment.isRead = true;
    return comments;
  }

  get botPushes() {
    return this.record.pushes.filter(({ byBot }) => byBot);
  }

  get botPulls() {
    return this.record.pulls.filter(({ user }) => user === APP.bot).map((pull) => new Pull(this, pull));
  }

  /** Runs one of the fake GitHub's operations as a person. */
  act(login, operation, ...args) {
    return operation(this.record, account(login), ...args);
  }

  openIssue({ by = MAINTAINER, ...fields } = {}) {
    return new Issue(this, this.act(by, openIssue, { ...this.fixture.issue, ...fields }));
  }

  /** Opens the fixture's issue and labels it. */
  askForFix(fields) {
    return this.openIssue(fields).label();
  }

  push(branch, files, message) {
    return this.record.commit(account(MAINTAINER), branch, files, message);
  }

  /** A person's pull request. An outsider's comes from a fork. */
  openPull({ by = MAINTAINER, branch = 'topic', files, title = 'Count every number', body = '' }) {
    const home = by === OUTSIDER ? this.#fork(account(by)) : this.record;
    home.commit(account(by), branch, files, title);
    return new Pull(
      this,
      this.act(by, openPull, { title, body, head: `${home.owner.login}:${branch}`, base: this.record.defaultBranch }),
    );
  }

  /** As on GitHub, the sender is whoever pushed the commit. */
  finishCi(outcome) {
    const ours = this.botPushes.some(({ after }) => after === outcome.sha);
    this.act(ours ? APP.bot.login : MAINTAINER, finishWorkflow, outcome);
  }

  rename(name) {
    this.record.rename(account(MAINTAINER), name);
  }

  /** See `github/faults.ts`. */
  injectFault(fault) {
    this.server.faults.push((request, proceed) => request.repo === this.record && fault(request, proceed));
    return fault;
  }

  clone(sha = this.record.tip(this.record.defaultBranch)) {
    const dir = tempDir('clone-', this.server.dir);
    git(dir, ['clone', '--quiet', this.git.dir, '.']);
    git(dir, ['reset', '--quiet', '--hard', sha]);
    return dir;
  }

  /** Our own run of the tests on a fresh clone, after putting `files` in place. */
  async runTests(sha, files = {}) {
    const cwd = this.clone(sha);
    writeFiles(cwd, files);
    const { code, stdout, stderr } = await run(this.fixture.testCommand, { cwd, env: bareEnv(this.server.dir) });
    return { passed: code === 0, output: stdout + stderr };
  }

  #fork(owner) {
    const { name, defaultBranch } = this.record;
    const fork = new Repository(this.server, { owner, name, defaultBranch, parent: this.record });
    fork.git.run(['fetch', '--quiet', this.git.dir, '+refs/heads/*:refs/heads/*']);
    fork.noticePushes(owner);
    return fork;
  }
}
