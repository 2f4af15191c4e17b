import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** npm writes this file when an install is complete. */
const INSTALL_MARKER = 'node_modules/.package-lock.json';
const COMPILER = ['typescript', '@types/node'];

/**
 * Follows the lockfile and, unlike `npm ci`, leaves in place what is already right.
 * The last two flags undo any that an enclosing npm command passes down.
 */
export const INSTALL = [
  'npm',
  'install',
  '--no-save',
  '--include=dev',
  '--ignore-scripts',
  '--global=false',
  '--dry-run=false',
];

/**
 * @param {string} root
 * @returns {boolean}
 */
export function dependenciesAreStale(root) {
  const [installed, locked] = [INSTALL_MARKER, 'package-lock.json'].map(
    (file) => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs,
  );
  return installed === undefined || installed < (locked ?? 0);
}

/**
 * An install that had nothing to change may not update the marker's time.
 * @param {string} root
 * @returns {void}
 */
export function markInstalled(root) {
  const now = new Date();
  fs.utimesSync(path.join(root, INSTALL_MARKER), now, now);
}

/**
 * Installs only what building the package needs, at the locked versions.
 * It does not mark the install as complete, so any other script still installs the rest.
 * @param {string} root
 * @param {(folder: string) => Promise<void>} install follows the manifest and the lockfile in a folder
 * @returns {Promise<void>}
 */
export async function installForPacking(root, install) {
  const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  const ranges = { ...manifest.dependencies, ...manifest.devDependencies };
  const names = [...COMPILER, ...manifest.bundleDependencies];
  const dependencies = Object.fromEntries(names.map((name) => [name, ranges[name]]));
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'redgreen-')));
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies }));
  fs.copyFileSync(path.join(root, 'package-lock.json'), path.join(folder, 'package-lock.json'));
  await install(folder);
  fs.rmSync(path.join(folder, INSTALL_MARKER));
  fs.cpSync(path.join(folder, 'node_modules'), path.join(root, 'node_modules'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  fs.rmSync(folder, { recursive: true });
}
