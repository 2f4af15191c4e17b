import type { TreeFiles } from '../../lib/files.ts';

/** So that no setting of the repository changes the output that is read, or starts a download of a compiler. */
export const CARGO_ENVIRONMENT = {
  CARGO_TERM_COLOR: 'never',
  CARGO_TERM_QUIET: 'false',
  CARGO_TERM_VERBOSE: 'false',
  RUSTUP_AUTO_INSTALL: '0',
};

/** Where `cargo` is rustup's proxy and the repository names a toolchain that is not installed, the default serves. */
const FALL_BACK = `cargo --version >/dev/null 2>&1 ||
  export RUSTUP_TOOLCHAIN="$(cd / && rustup default 2>/dev/null | cut -d' ' -f1)"`;

/** Prepares a line of shell that calls cargo. An image may have put its home where nothing can be written. */
export function withToolchain(line: string): string {
  return `export RUSTUP_AUTO_INSTALL=0 CARGO_HOME="$HOME/.cargo"\n${FALL_BACK}\n${line}`;
}

/** The toolchain that the repository's rust-toolchain file names. */
export async function pinnedToolchain(files: TreeFiles): Promise<string | null> {
  const bytes = (await files.read('rust-toolchain')) ?? (await files.read('rust-toolchain.toml'));
  const lines = new TextDecoder().decode(bytes ?? undefined).split('\n', 100);
  const names = lines.map((line) => /^(?:channel {0,9}= {0,9}["'])?([\w.-]{1,80})(?:["']|$)/.exec(line.trim())?.[1]);
  return names.find(Boolean) ?? null;
}
