import type { Referenced } from '../../../core/task/link.ts';
import type { Reference } from '../../../core/task/reference.ts';
import type { Origin } from '../threads/request.ts';
import { type CodeSource, readCommit, readPermalink } from './code.ts';
import { readIssue } from './issues.ts';

interface Source extends CodeSource {
  readonly webUrl: string;
  readonly origin: Origin;
}

/** Reads a reference through the API. Its address is never requested, and no other repository is asked. */
export async function readReference({ host, repository, target }: Reference, source: Source): Promise<Referenced> {
  const { owner, repo } = source.repository.ref;
  const isOnOurHost = host === null || host === new URL(source.webUrl).host;
  const isOurs = isOnOurHost && (repository === null || repository === `${owner}/${repo}`.toLowerCase());
  if (!isOurs) return { unread: { cause: 'other-repository' } };
  switch (target.type) {
    case 'issue': {
      const { number, issue, askedAt, receivedAt } = source.origin;
      // The task has its own text already.
      if (target.number === number || target.number === issue) return null;
      return readIssue(target.number, target.comment, { repository: source.repository, asOf: askedAt ?? receivedAt });
    }
    case 'commit':
      return readCommit(target.sha, source);
    case 'file':
      return readPermalink(target.segments, target.lines, source);
  }
}
