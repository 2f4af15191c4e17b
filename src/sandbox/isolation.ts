import type { Command, CommandResult, SandboxProvider } from './types.ts';

/** The two folders at the top of every volume. */
export const CHECKOUT = 'repo';
export const HOME = 'home';
/** Where isolated commands see their volume, and Redgreen's provisions. */
export const VOLUME = '/sandbox';
export const PROVISIONS = '/run/redgreen';
/** Unassigned by Debian and by systemd, yet inside the 65,536 ids that a rootless container has. */
export const USER_ID = 65_530;

/** What a container sandbox runs a box's commands in. */
export interface Image {
  /** The digest, so that a tag that moves gets new snapshots and changes nothing under an open box. */
  readonly id: string;
  readonly env: Readonly<Record<string, string>>;
}

/** A box's files on the host. Commands own all that is below these paths, so the host never looks there. */
export interface Volume {
  readonly files: string;
  readonly image?: Image | undefined;
  /** When set, `files` holds only what differs from `snapshot`; `work` is the kernel's scratch folder. */
  readonly overlay?: { readonly snapshot: string; readonly work: string };
}

/** What differs between kinds of sandbox. Boxes and snapshots are built on it. */
export interface Isolation {
  readonly kind: SandboxProvider['kind'];
  /** Whether a volume may have an `overlay`. */
  readonly overlays: boolean;
  /** The host's user and group id that must own a volume, when it is not this process's. */
  readonly owner: number | null;
  /** Null asks for the default. Absent where commands run on the host's own programs. */
  readonly findImage?: (name: string | null) => Promise<Image>;
  /** Identifies the host's programs that commands run. Absent where an image holds them. */
  readonly hostToolchainId?: () => Promise<string>;
  /** Where commands see the volume. */
  mountPoint(volume: Volume): string;
  run(volume: Volume, command: Command, signal: AbortSignal): Promise<CommandResult>;
  /** Copies the volume into `target`, with no more rights than a command has. */
  copy(volume: Volume, target: string, signal: AbortSignal): Promise<CommandResult>;
}

export const COPY_TIMEOUT_MS = 15 * 60_000;
