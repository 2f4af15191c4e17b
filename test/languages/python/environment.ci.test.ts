import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandbox = useSandbox({ kind: 'none' });

test('each project has its own environment, which works in a copy at another path', async () => {
  const files = { 'api/requirements.txt': '', 'api/code/api.py': '', 'jobs/requirements.txt': '', 'jobs/run.py': '' };
  const { box, project, write } = await checkOut(sandbox, files, { projects: [{ path: 'api' }, { path: 'jobs' }] });
  const python = `${box.root}/api/.venv/bin/python`;
  const program = 'import api, finder\nprint(finder.FOLDER)\n';
  await project.install(box, { scripts: true });
  // What pip leaves behind for an editable package with entry points.
  await write({
    'api/.venv/bin/short': `#!${python}\n${program}`,
    'api/.venv/bin/long': `#!/bin/sh\n'''exec' ${python} "$0" "$@"\n' '''\n${program}`,
    'api/.venv/packages/api.pth': `${box.root}/api/code\n`,
    'api/.venv/packages/__editable___api.py': `FOLDER = '${box.root}/api/code'\n`,
    'api/.venv/packages/finder.py': 'from __editable___api import FOLDER\n',
  });
  await sh(box, 'cd api/.venv/bin && chmod +x short long');
  expect(await project.install(box, { scripts: true })).toEqual({ ok: true });
  const key = { repositoryId: 'one', name: 'installed' };
  await box.freeze(key);

  const copy = await sandbox.thaw(key, neverAborted);
  expect(copy.root).not.toBe(box.root);
  expect(await sh(copy, 'api/.venv/bin/short && api/.venv/bin/long')).toMatchObject({
    stdout: `${copy.root}/api/code\n`.repeat(2),
    stderr: '',
  });
  expect((await sh(copy, 'cd jobs && .venv/bin/python -c "import api"')).stderr).toContain("No module named 'api'");
}, 120_000);
