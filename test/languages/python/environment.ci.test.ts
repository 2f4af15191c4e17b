import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandboxes = useSandbox({ kind: 'none' });

test('each project has its own environment, which works in a copy at another path', async () => {
  const files = { 'api/requirements.txt': '', 'api/code/api.py': '', 'jobs/requirements.txt': '', 'jobs/run.py': '' };
  const { sandbox, project, write } = await checkOut(sandboxes, files, {
    projects: [{ path: 'api' }, { path: 'jobs' }],
  });
  const python = `${sandbox.root}/api/.venv/bin/python`;
  const program = 'import api, finder\nprint(finder.FOLDER)\n';
  await project.install(sandbox, { scripts: true });
  // What pip leaves behind for an editable package with entry points.
  await write({
    'api/.venv/bin/short': `#!${python}\n${program}`,
    'api/.venv/bin/long': `#!/bin/sh\n'''exec' ${python} "$0" "$@"\n' '''\n${program}`,
    'api/.venv/packages/api.pth': `${sandbox.root}/api/code\n`,
    'api/.venv/packages/__editable___api.py': `FOLDER = '${sandbox.root}/api/code'\n`,
    'api/.venv/packages/finder.py': 'from __editable___api import FOLDER\n',
  });
  await sh(sandbox, 'cd api/.venv/bin && chmod +x short long');
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  const key = { repositoryId: 'one', name: 'installed' };
  await sandbox.snapshot(key);

  const copy = await sandboxes.restore(key, neverAborted);
  expect(copy.root).not.toBe(sandbox.root);
  expect(await sh(copy, 'api/.venv/bin/short && api/.venv/bin/long')).toMatchObject({
    stdout: `${copy.root}/api/code\n`.repeat(2),
    stderr: '',
  });
  expect((await sh(copy, 'cd jobs && .venv/bin/python -c "import api"')).stderr).toContain("No module named 'api'");
}, 120_000);
