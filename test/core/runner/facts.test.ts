import { statusComment } from '../../../src/messages/status.ts';
import { trajectory } from '../../store/past.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit, write } from '../../support/model/steps.ts';
import { Repository } from '../../workspace/repository.ts';
import { section, useRunner } from './rig.ts';

/** `old` always fails. `moody` fails in its first run on a tidied source. */
const CHECK = `moody=''
if grep -q Tidy ${shell.source} && [ ! -e ran ]; then moody='<failure/>'; fi
touch ran
echo "<testsuite><testcase name='old'><failure/></testcase><testcase name='steady'/>
<testcase name='moody'>$moody</testcase></testsuite>" > report.xml
exit 1
`;

const begin = useRunner();

test('a test that flipped in one task is named to the next, with those that fail on base', async () => {
  const repository = new Repository();
  repository.commit({ ...shell.files, 'check.sh': CHECK });
  const place = { repository, repositoryId: 'facts', settings: { test_report: 'report.xml' } };

  const first = await begin({ ...place, kind: 'refactor' });
  first.model.on('code', write(shell.source, `${shell.files[shell.source]}# Tidy.\n`), submit({}));
  expect((await first.run()).status).toBe('succeeded');
  const second = await begin({ ...place, kind: 'refactor' });
  second.model.on('code', submit({ status: 'blocked', summary: 'Nothing to tidy.' }));
  await second.run();

  const told = ({ model }) => section(model.prompts('code')[0], 'unreliable_tests');
  expect(told(first)).toMatch(/^These already fail.*\n- .*old$/);
  expect(told(second)).toMatch(/^These already fail.*\n- .*old\n\n.*flaky.*\n- .*moody$/);
});

test("the 50th task's status comment has its line", async () => {
  const { id, store, host, run } = await begin({ repositoryId: 'busy' });
  for (let pull = 1; pull < 50; pull++) await store.trajectories.add(trajectory('busy', { pull }));
  await store.tasks.requestCancellation(id, { cause: 'stopped' });
  await run();

  expect(statusComment(host.reports.at(-1))).toContain('50th task in this repository: 49 pull requests opened');
});
