import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { bareEnv, removeDir, run, tempDir, writeFiles } from '../support/shell.ts';

const inProject = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

test('dependency-cruiser finds each kind of forbidden import, and no other', async () => {
  const cwd = tempDir('imports-');
  fs.symlinkSync(inProject('node_modules'), path.join(cwd, 'node_modules'));
  writeFiles(cwd, {
    'package.json': fs.readFileSync(inProject('package.json')),
    'src/lib/word.ts': 'export type Word = string;',
    'src/cli/fine.ts': "import 'commander'; import '../lib/word.ts'; using held = await import('node:fs');",
    'src/features/mcp/feature.ts': 'export type Server = string;',
    'src/core/runner/upward.ts': "import type { Server } from '../../features/mcp/feature.ts';",
    'src/languages/go.ts': '',
    'src/sandbox/upward.ts': "import '../languages/go.ts';",
    'src/store/one.ts': "import './other.ts';",
    'src/store/other.ts': "import './one.ts';",
    'src/web/borrows.ts': "import type { Octokit } from '@octokit/rest';",
    'src/core/pipeline/impure.ts': "import 'node:fs/promises';",
    'src/utils/homeless.ts': "import '../lib/word.ts';",
  });
  const command = [
    process.execPath,
    inProject('node_modules/.bin/depcruise'),
    '--config',
    inProject('.dependency-cruiser.js'),
    'src',
  ];
  const { code, stdout } = await run(command, { cwd, env: bareEnv(cwd) });
  removeDir(cwd);

  expect(code).not.toBe(0);
  expect([...stdout.matchAll(/error ([\w-]+):/g)].map(([, rule]) => rule).sort()).toEqual([
    'core-runner-imports-only-lower-layers',
    'every-folder-has-a-layer',
    'no-cycles',
    'only-hosts-github-imports-its-packages',
    'pure-folders-do-no-io',
    'sandbox-imports-only-lower-layers',
  ]);
});
