import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import util from 'node:util';
import { endLike, runProgram } from '../bin/launcher/programs.js';

const INSTALL_LINES = {
  'apt-get': ['apt-get update -qq', 'apt-get install -y -qq bubblewrap'],
  dnf: ['dnf install -y bubblewrap'],
  zypper: ['zypper --non-interactive install bubblewrap'],
  pacman: ['pacman -S --noconfirm bubblewrap'],
  apk: ['apk add bubblewrap'],
};

/**
 * Installs bubblewrap where that needs no password, and otherwise prints the command that installs it.
 * The caller continues either way: Redgreen itself refuses to work without a sandbox.
 * @returns {Promise<void>}
 */
export async function ensureBubblewrap() {
  if (process.platform !== 'linux' || !isWanted() || isOnPath('bwrap')) return;
  const [, steps] = Object.entries(INSTALL_LINES).find(([manager]) => isOnPath(manager)) ?? [];
  if (!steps) return console.error("The sandbox needs bubblewrap. Install it with this system's package manager.");

  const isRoot = process.getuid?.() === 0;
  const line = steps.map((step) => (isRoot ? step : `sudo ${step}`)).join(' && ');
  if (isRoot || spawnSync('sudo', ['-n', 'true']).status === 0) {
    console.error(`Installing bubblewrap for the sandbox: ${line}`);
    const ending = await runProgram(['/bin/sh', '-c', line]);
    if (ending.signal) endLike(ending);
    if (ending.code === 0) return;
  }
  console.error(`The sandbox needs bubblewrap. Install it with: ${line}`);
}

/** @returns {boolean} */
function isWanted() {
  const saved = fs.existsSync('.env') ? util.parseEnv(fs.readFileSync('.env', 'utf8').replace(/^\uFEFF/, '')) : {};
  const choice = process.env.AGENT_SANDBOX ?? saved.AGENT_SANDBOX ?? '';
  return ['', 'auto', 'bubblewrap'].includes(choice.trim().toLowerCase());
}

/**
 * The npm scripts run before any package is installed, so this cannot use `which`.
 * @param {string} program
 * @returns {boolean}
 */
function isOnPath(program) {
  return (process.env.PATH ?? '').split(path.delimiter).some((folder) => {
    try {
      fs.accessSync(path.join(folder, program), fs.constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
