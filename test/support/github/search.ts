// Searching issues and pull requests: every word must occur; unknown qualifiers are ignored.
import { reaches } from './auth.ts';
import { Counted, routes } from './basics.ts';
import * as threadJson from './json/threads.ts';

function matches(repo, item, term) {
  const [, qualifier, value] = /^(?:([a-z]+):)?"?(.*?)"?$/s.exec(term);
  const facts = [
    item.state,
    item.head ? 'pr' : 'issue',
    item.head && 'pull-request',
    item.mergedAt ? 'merged' : 'unmerged',
    item.draft && 'draft',
  ];
  const text = [item.title, item.body, ...item.comments.map((comment) => comment.body)].join('\n').toLowerCase();
  switch (qualifier) {
    case undefined:
      return text.includes(value.toLowerCase());
    case 'repo':
      return repo.fullName === value;
    case 'is':
    case 'type':
    case 'state':
      return facts.includes(value);
    case 'label':
      return item.labels.some(({ name }) => name === value);
    case 'author':
      return item.user?.login === value.replace(/^app\/(.*)/, '$1[bot]');
    case 'head':
    case 'base':
      return item[qualifier]?.ref === value;
    default:
      return true;
  }
}

export const searchRoutes = routes(
  'token',
  {
    'GET /search/issues': ({ github, token, query }) => {
      const terms = query.q?.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
      const items = github.repos
        .filter((repo) => reaches(token, repo))
        .flatMap((repo) =>
          repo.issues
            .filter((item) => terms.every((term) => matches(repo, item, term)))
            .map((item) => ({ ...threadJson.issue(repo, item), score: 1 })),
        );
      return new Counted('items', items, { incomplete_results: false, search_type: 'lexical' });
    },
  },
  '',
);
