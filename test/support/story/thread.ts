// Issues, and what they share with pull requests, as people use them and see them.
import { APP } from '../github/basics.ts';
import { addComment, editIssue, setLabels } from '../github/issues.ts';
import { MAINTAINER } from './people.ts';

export class Thread {
  constructor(repo, record) {
    Object.assign(this, { repo, record, number: record.number });
  }

  get title() {
    return this.record.title;
  }

  get body() {
    return this.record.body;
  }

  /** The present text of each of Redgreen's comments, oldest first. */
  get botComments() {
    return this.readBotComments();
  }

  get botText() {
    return this.botComments.join('\n');
  }

  get botCommentCount() {
    return this.record.comments.filter(({ user }) => user === APP.bot).length;
  }

  /** Returns Redgreen's comments from this index on, and marks them as read. A story fails on one that it never read. */
  readBotComments(from = 0) {
    const comments = this.record.comments.filter(({ user }) => user === APP.bot).slice(from);
    for (const comment of comments) comment.isRead = true;
    return comments.map(({ body }) => body);
  }

  comment(body, by = MAINTAINER) {
    return this.repo.act(by, addComment, this.record, body);
  }

  edit(fields, by = MAINTAINER) {
    this.repo.act(by, editIssue, this.record, fields);
  }

  close(by = MAINTAINER) {
    this.edit({ state: 'closed' }, by);
  }

  label(name = 'agent:fix', by = MAINTAINER) {
    this.repo.act(by, setLabels, this.record, [...this.record.labels, name]);
    return this;
  }

  removeLabels() {
    this.repo.act(MAINTAINER, setLabels, this.record, []);
  }
}

export class Issue extends Thread {
  /** Redgreen's latest pull request for this issue, if there is one. */
  get pull() {
    return this.repo.botPulls.findLast(({ branch }) => branch.endsWith(`issue-${this.number}`));
  }
}
