// Packs and installs Redgreen as an operator would, from a copy of this checkout, so that nothing here is written.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { git, run, tempDir } from '../support/shell.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const NPM_SECONDS = 900;

/** Commits the files of the work tree that git does not ignore to a new repository. Returns its folder. */
export function copyCheckout(parent) {
  const copy = tempDir('checkout-', parent);
  const files = git(ROOT, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
    fs.cpSync(path.join(ROOT, file), path.join(copy, file));
  }
  git(copy, ['init', '--quiet']);
  git(copy, ['add', '--all']);
  git(copy, ['commit', '--quiet', '--message', 'Copy']);
  return copy;
}

/** `npm pack` in the copy, then a plain install of that file into a new project. */
export async function installTarball(copy, parent) {
  const project = tempDir('project-', parent);
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
  const tarball = (await npm(copy, 'pack', '--silent', '--pack-destination', project)).trim();
  fs.writeFileSync(path.join(project, 'package.json'), '{}');
  await npm(project, 'install', `./${tarball}`);
  return {
    folder: path.join(project, 'node_modules/redgreen'),
    program: path.join(project, 'node_modules/.bin/redgreen'),
  };
}

export async function installFromGit(copy, parent) {
  const prefix = tempDir('global-', parent);
  await npm(prefix, 'install', '--global', '--prefix', prefix, `git+file://${copy}`);
  return { folder: path.join(prefix, 'lib/node_modules/redgreen'), program: path.join(prefix, 'bin/redgreen') };
}

async function npm(cwd, ...args) {
  // What `npm test` passes down would point the install at this checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_update_notifier: 'false',
    // With no headers there, the optional native parts of dockerode's SSH client give up at once.
    npm_config_nodedir: cwd,
  };
  const { code, stdout, stderr } = await run(['npm', ...args], { cwd, env, seconds: NPM_SECONDS });
  if (code !== 0) throw new Error(`npm ${args.join(' ')} ended with ${code}:\n${stdout}${stderr}`);
  return stdout;
}
