import { account } from '../support/github/basics.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { startQuickWorld } from '../support/story/quick.ts';

test('settings are read through links, and a link that leaves the repository is refused', async () => {
  const { repo, app } = await startQuickWorld({ files: { 'config/agent.yml': 'linked_typo: 1\n' } });
  const { git, record } = repo;
  const pushLinks = (links) => {
    const entries = Object.entries(links).map(([path, to]) => ({ path, mode: '120000', sha: to && git.writeBlob(to) }));
    const parent = record.tip('main');
    const commit = {
      tree: git.writeTree(parent, entries),
      parents: [parent],
      message: 'Link',
      author: { name: MAINTAINER },
    };
    record.setRef(account(MAINTAINER), 'refs/heads/main', git.writeCommit(commit));
  };
  const issue = repo.openIssue();

  pushLinks({ '.github/agent.yml': '../../agent.yml' });
  expect(await answerTo(issue, '/agent fix', app)).toContain('.github/agent.yml');
  pushLinks({ '.github/agent.yml': '../shared/agent.yml', shared: 'config' });
  expect(await answerTo(issue, '/agent fix', app)).toContain('linked_typo');
  pushLinks({ '.github/agent.yml': null, '.github': 'shared' });
  expect(await answerTo(issue, '/agent fix', app)).toContain('linked_typo');
});
