import { oneLine } from '../lib/format.ts';
import type { Toolset } from './toolsets.ts';
import type { Command, CommandResult, SandboxProvider } from './types.ts';

/** The two folders at the top of every volume. */
export const CHECKOUT = 'repo';
export const HOME = 'home';
/** Where isolated commands see their volume. */
export const VOLUME = '/sandbox';
/**
 * Where isolated commands see the read-only files that Redgreen supplies: `bin`, certificates and registry settings.
 */
export const PROVISIONS = '/run/redgreen';
/** The sandbox user's id. Neither Debian nor systemd assigns it, and it is within a rootless container's 65,536 ids. */
export const USER_ID = 65_530;
export const COPY_TIMEOUT_MS = 15 * 60_000;
export const PROBE_TIMEOUT_MS = 60_000;

/** The container image that a sandbox's commands run in. */
export interface Image {
  /** The digest, so that a tag that moves gets new snapshots and changes nothing in an open sandbox. */
  readonly id: string;
  readonly env: Readonly<Record<string, string>>;
}

/** A sandbox's files on the host. Commands own all that is below these paths, so the host never looks there. */
export interface Volume {
  readonly files: string;
  readonly image?: Image | undefined;
  /** When set, `files` holds only what differs from `snapshot`; `work` is the kernel's scratch folder. */
  readonly overlay?: { readonly snapshot: string; readonly work: string };
}

/** The part that differs between bubblewrap, containers and no isolation. Sandboxes and snapshots are built on it. */
export interface Isolation {
  readonly kind: SandboxProvider['kind'];
  /** Whether a volume may have an `overlay`. */
  readonly overlays: boolean;
  /** The host's user and group id that must own a volume, when it is not this process's. */
  readonly owner: number | null;
  /** Looks up a container image, or the default image for null. Only the container isolation has this. */
  readonly findImage?: (name: string | null) => Promise<Image>;
  /** Identifies the host's programs that commands run. The container isolation lacks this, since it runs an image's. */
  readonly hostToolchainId?: () => Promise<string>;
  /** Where commands see the volume. */
  mountPoint(volume: Volume): string;
  run(volume: Volume, command: Command, signal: AbortSignal, toolset?: Toolset): Promise<CommandResult>;
  /** Copies the volume into `target`, with no more rights than a command has. */
  copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult>;
}

/** Runs a script to learn whether the isolation works. Returns the error on one line, or null if it succeeds. */
export async function probe(isolation: Isolation, volume: Volume, script: string): Promise<string | null> {
  const command = { argv: ['sh', '-c', script], timeoutMs: PROBE_TIMEOUT_MS };
  const error = await isolation.run(volume, command, new AbortController().signal).then(
    ({ exitCode, stderr }) => (exitCode === 0 ? null : stderr.toString() || 'a test command failed'),
    ({ message }: Error) => message,
  );
  return error && oneLine(error);
}
