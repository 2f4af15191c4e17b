import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { askProgram, variablesNamed } from './ask-program.ts';
import { findProgram, installationOf, searchPathOf, type Toolchain } from './programs.ts';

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
  const env = { ...variablesNamed(RUST_VARIABLE, hostEnv), RUSTUP_AUTO_INSTALL: '0' };
  const sysroot = await askProgram(rustc, ['--print', 'sysroot'], env);
  return sysroot ? realpath(sysroot).catch(() => null) : null;
}
