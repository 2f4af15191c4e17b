// A pull request as people use it and see it.
import { APP, account } from '../github/basics.ts';
import { shownChecks } from '../github/checks.ts';
import * as checkJson from '../github/json/checks.ts';
import { commitsOf, filesOf, forkPoint, mergePull } from '../github/pulls.ts';
import { submitReview } from '../github/reviews.ts';
import { MAINTAINER } from './people.ts';
import { Thread } from './thread.ts';

export const ALL_GREEN = { tester: 'success', reviewer: 'success', security: 'success' };
/** What `pull.proof()` returns when the pushed tests really do guard the fix. */
export const PROVEN = { passesWithFix: true, passesWithoutFix: false };

const REVIEW_EVENTS = { approved: 'APPROVE', changes_requested: 'REQUEST_CHANGES', commented: 'COMMENT' };

export class Pull extends Thread {
  get head() {
    return this.record.head.sha;
  }

  get branch() {
    return this.record.head.ref;
  }

  get base() {
    return this.record.base.ref;
  }

  get isDraft() {
    return this.record.draft;
  }

  get commits() {
    return commitsOf(this.repo.record, this.record);
  }

  get files() {
    return filesOf(this.repo.record, this.record);
  }

  get paths() {
    return this.files.map(({ filename }) => filename).sort();
  }

  /** Redgreen's checks on the head, as GitHub shows them: the newest of each name. */
  get checks() {
    return shownChecks(this.repo.record.checks).filter((run) => run.sha === this.head && run.suite.app === APP);
  }

  /** By gate. A check that has not concluded has its status instead. */
  get conclusions() {
    return Object.fromEntries(this.checks.map((run) => [run.name.replace('agent/', ''), run.conclusion ?? run.status]));
  }

  get threads() {
    const comments = this.record.reviewComments;
    return comments
      .filter(({ replyTo }) => !replyTo)
      .map((first) => ({
        path: first.path,
        line: first.line,
        body: first.body,
        isResolved: Boolean(first.resolved),
        replies: comments.filter(({ replyTo }) => replyTo === first).map(({ body }) => body),
      }));
  }

  check = (gate) => this.checks.find(({ name }) => name === `agent/${gate}`);
  bytes = (path) => this.repo.git.read(this.head, path);
  read = (path) => this.bytes(path)?.toString();
  contains = (sha) => this.repo.git.contains(this.head, sha);

  /** Everything that a check shows, annotations included. */
  checkText(gate) {
    const { output, annotations } = this.check(gate);
    return [output.title, output.summary, output.text, ...annotations.flatMap(({ title, message }) => [title, message])]
      .filter(Boolean)
      .join('\n');
  }

  /** Checks the proof independently: runs the pushed tests as they are, and again with the fixed file put back. */
  async proof(source = this.repo.fixture.source) {
    const unfixed = this.repo.git.read(forkPoint(this.repo.record, this.record), source);
    const runs = await Promise.all([
      this.repo.runTests(this.head),
      this.repo.runTests(this.head, { [source]: unfixed }),
    ]);
    return { passesWithFix: runs[0].passed, passesWithoutFix: runs[1].passed };
  }

  push(files, message) {
    return this.repo.push(this.branch, files, message);
  }

  /** Comments are `{ path, line, body }`. */
  review(by, state, comments = [], body = null) {
    return this.repo.act(by, submitReview, this.record, { event: REVIEW_EVENTS[state], body, comments });
  }

  merge() {
    this.repo.act(MAINTAINER, mergePull, this.record);
  }

  /** Presses one of the check's own buttons, or else GitHub's "Re-run". */
  press(gate, button, by = MAINTAINER) {
    const { record } = this.repo;
    const event = button
      ? { action: 'requested_action', requested_action: { identifier: button.identifier } }
      : { action: 'rerequested' };
    record.emit('check_run', account(by), { ...event, check_run: checkJson.checkRun(record, this.check(gate)) });
  }
}
