import fs from 'node:fs';
import path from 'node:path';

/** npm writes this file once an install is whole. */
const RECEIPT = 'node_modules/.package-lock.json';

/**
 * Follows the lockfile and, unlike `npm ci`, leaves in place what is already right.
 * The last two flags undo any that an enclosing npm command hands down.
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
  const [installed, locked] = [RECEIPT, 'package-lock.json'].map(
    (file) => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs,
  );
  return installed === undefined || installed < (locked ?? 0);
}

/**
 * An install that had nothing to change may leave the receipt as old as it was.
 * @param {string} root
 * @returns {void}
 */
export function markInstalled(root) {
  const now = new Date();
  fs.utimesSync(path.join(root, RECEIPT), now, now);
}
