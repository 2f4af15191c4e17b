import { runsLongTests } from '../../support/long.ts';
import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut, projectOf } from '../repository.ts';
import { UNBUILT, useMirror } from './mirror.ts';

const mirror = useMirror();
const sandboxes = useSandbox(() => ({ hostEnv: { ...process.env, PIP_INDEX_URL: mirror.url } }));
const SLOW = 240_000;
const MANIFEST = '[project]\r\nname = "calc"\r\nversion = "1"\r\nrequires-python = ">=3.9"\r\ndependencies = []\r\n';
const LOCKFILES = {
  'uv.lock': 'version = 1\nrequires-python = ">=3.9"\n',
  'poetry.lock': 'package = []\n[metadata]\nlock-version = "2.1"\npython-versions = ">=3.9"\ncontent-hash = ""\n',
};

/** One for both tools, since pip is slow to set up. */
let checkout: Awaited<ReturnType<typeof checkOut>>;
beforeAll(async () => {
  checkout = await checkOut(sandboxes, { 'a.py': '', 'requirements.txt': '' });
  await checkout.project.install(checkout.sandbox, { scripts: false });
}, SLOW);

test.each(Object.entries(LOCKFILES).filter(([name]) => runsLongTests || name === 'uv.lock'))(
  'a package joins %s without the address of the mirror, and none is built',
  async (path, lockfile) => {
    const files = { 'a.py': '', 'pyproject.toml': MANIFEST, [path]: lockfile };
    const [{ sandbox, write }, project] = [checkout, await projectOf(files)];
    const read = async (file) => (await sh(sandbox, `cat ${file}`)).stdout;
    await write(files);
    await sh(sandbox, 'rm -rf .venv/packages/mdurl*');

    const refusal = await project.add(sandbox, [UNBUILT], '.');
    expect(refusal).toMatchObject({ ok: false, output: expect.stringMatching(/Builds are off|no usable wheels/) });
    expect([await read('pyproject.toml'), await read(path)]).toEqual([MANIFEST, lockfile]);

    expect(await project.add(sandbox, ['mdurl==0.1.2'], '.')).toEqual({ ok: true });
    expect(await read('pyproject.toml')).toMatch(/^(?:.*\r\n)+$/);
    expect(await read('pyproject.toml')).toMatch(/"mdurl ?\(?==0\.1\.2/);
    expect(await read(path)).toContain('mdurl-0.1.2-py3-none-any.whl');
    expect((await read(path)) + (await read('pyproject.toml'))).not.toContain('127.0.0.1');
    expect(await sh(sandbox, '.venv/bin/python -c "import mdurl"')).toMatchObject({ exitCode: 0 });
  },
  SLOW,
);
