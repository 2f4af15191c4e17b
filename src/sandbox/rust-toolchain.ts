import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { findProgram, installationOf, searchPathOf, type Toolchain } from './programs.ts';

const ASK_RUSTC_TIMEOUT_MS = 30_000;
const RUST_VARIABLE = /^(?:RUSTUP_HOME|RUSTUP_TOOLCHAIN|PATH|HOME)$/;
const PROGRAMS = ['cargo', 'rustc', 'rustdoc', 'cargo-clippy', 'clippy-driver', 'cargo-fmt', 'rustfmt'];

/** The operator's default toolchain itself, and not rustup's proxies, which would try to download another. */
export async function findRust(hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const sysroot = await sysrootOf(hostEnv);
  const programs: Record<string, string> = {};
  if (!sysroot) return { programs, paths: [] };
  for (const name of PROGRAMS) {
    const program = await findProgram(name, [path.join(sysroot, 'bin')]);
    if (program) programs[name] = program;
  }
  return { programs, paths: installationOf(path.join(sysroot, 'bin/rustc')) };
}

async function sysrootOf(hostEnv: NodeJS.ProcessEnv): Promise<string | null> {
  const rustc = await findProgram('rustc', searchPathOf(hostEnv));
  if (!rustc) return null;
  const known = Object.fromEntries(Object.entries(hostEnv).filter(([name]) => RUST_VARIABLE.test(name)));
  const options = { env: { ...known, RUSTUP_AUTO_INSTALL: '0' }, cwd: '/', timeout: ASK_RUSTC_TIMEOUT_MS };
  return promisify(execFile)(rustc, ['--print', 'sysroot'], options)
    .then(({ stdout }) => realpath(stdout.trim()))
    .catch(() => null);
}
