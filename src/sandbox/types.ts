import type { Duplex, Readable } from 'node:stream';
import type { Conda } from './conda/types.ts';

/** In the arguments and variables of a command that has a `gateway`, this is replaced by the gateway's URL. */
export const GATEWAY_URL = '{gateway}';

/**
 * Where a sandbox's `Tools` lead PATH, this variable holds the rest of it. An operator's program is started with that,
 * since it may not work on the repository's version of Node or Python.
 */
export const MACHINE_PATH = 'REDGREEN_MACHINE_PATH';

export interface Command {
  /** The program and its arguments. No shell sees them unless the program is one. */
  readonly argv: readonly string[];
  /** The command as a person would type it. Only a command that has one is recorded in the task's transcript. */
  readonly line?: string;
  /** A folder inside the checkout, relative to its root. */
  readonly cwd?: string;
  /** Added to the sandbox's own fresh environment. */
  readonly env?: Readonly<Record<string, string>>;
  readonly stdin?: string | Uint8Array | Readable;
  readonly timeoutMs: number;
  /** `registries` opens the proxy to the operator's package registries. The default is no network at all. */
  readonly network?: 'registries';
  /** Accepts the command's connections to `GATEWAY_URL`. A command that has a gateway gets no `network`. */
  readonly gateway?: (client: Duplex) => void;
  /**
   * What the operator has installed for this command: names of programs on the operator's PATH, and absolute paths of
   * programs, files and folders. It sees them read-only, a program with its installation. A container sees none of
   * them: there the image must hold them.
   */
  readonly provided?: readonly string[];
  /** Per stream, 1 MiB unless given. Past it, the head and the tail are kept and `truncated` is set. */
  readonly maxOutputBytes?: number;
  /** Receives standard output as it arrives, and must not throw. */
  readonly onOutput?: (chunk: Buffer) => void;
}

export interface CommandResult {
  /** Null when the command was killed at its time limit. */
  readonly exitCode: number | null;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
  readonly truncated: boolean;
  /** Hosts that the command asked the proxy for and was refused. */
  readonly refusedHosts: readonly string[];
}

/** Runs commands in one checkout. A command's whole process tree is gone when its promise settles. */
export interface Shell {
  /** The checkout's absolute path as commands see it. */
  readonly root: string;
  /** A folder outside the checkout, as commands see it, that lasts from one command to the next. It is also `HOME`. */
  readonly home: string;
  /** Rejects with the signal's reason when the sandbox's signal aborts. Also rejects when the sandbox cannot start. */
  run(command: Command): Promise<CommandResult>;
}

/** A command that runs in the background of its sandbox. */
export interface Running {
  /** Settles once its whole process tree is gone. Null when it was stopped, or its sandbox was closed. */
  readonly ended: Promise<CommandResult | null>;
  stop(): void;
}

/** Names a snapshot of a sandbox. Nothing is shared between repositories. */
export interface SnapshotKey {
  readonly repositoryId: string;
  /** Letters, digits and dashes. */
  readonly name: string;
}

/** Programs of the host that commands may run. */
export interface HostPrograms {
  /** Real paths, by the name that a command calls them. */
  readonly programs: Readonly<Record<string, string>>;
  /** The paths that the programs need. Each is mounted read-only where it is, and some may not exist. */
  readonly paths: readonly string[];
}

/** What all commands of one sandbox are given. Its programs come before the machine's and the image's. */
export interface Tools extends HostPrograms {
  readonly env: Readonly<Record<string, string>>;
  /** Further variables for the commands that have a network. */
  readonly installEnv: Readonly<Record<string, string>>;
  /** Folders of package managers. They are asked for their registries where the operator has no such program. */
  readonly registryClients: readonly string[];
}

/** A program that the operator or the image has, with what `Tools` must hold for commands to run it. */
export interface Installed extends HostPrograms {
  /** What the script printed, on both streams. */
  readonly printed: string;
}

/** A private checkout folder and home, which no host process may read. */
export interface Sandbox extends Shell {
  /** Starts a command that does not block later ones. A sandbox that was restored as an overlay is first copied. */
  start(command: Command): Promise<Running>;
  /** Saves the files as a snapshot, and closes the sandbox. If the key is taken, the older snapshot stays. */
  snapshot(key: SnapshotKey, note?: string): Promise<void>;
  /** Removes the sandbox's files. Closing twice is harmless. */
  close(): Promise<void>;
}

export interface SandboxProvider {
  readonly kind: 'bubblewrap' | 'container' | 'none';
  /** Null when the operator has turned off the fetching of runtimes. */
  readonly conda: Conda | null;
  /** Changes when a program that commands are given is upgraded or replaced, or the image is. */
  toolchainId(image?: string | null): Promise<string>;
  /**
   * Looks for programs that are installed together, and runs a script with them in an empty sandbox, once for each
   * toolchain. Returns null if the operator's PATH lacks the first of them, or if the script fails.
   */
  findInstalled(names: readonly string[], script: string, image?: string | null): Promise<Installed | null>;
  /** Opens an empty sandbox. `image` is one of the operator's container images, and each has its own snapshots. */
  open(signal: AbortSignal, image?: string | null, tools?: Tools): Promise<Sandbox>;
  /** A private copy of a snapshot, or null if there is none. Nothing done in the copy reaches the snapshot. */
  restore(key: SnapshotKey, signal: AbortSignal, image?: string | null, tools?: Tools): Promise<Sandbox | null>;
  /** The note that was saved with a snapshot, or null if there is no snapshot. */
  noteOf(key: SnapshotKey, image?: string | null): Promise<string | null>;
  /** Removes a repository's snapshots. */
  forget(repositoryId: string): Promise<void>;
  close(): Promise<void>;
}
