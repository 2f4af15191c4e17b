import type { Server } from '../../core/task/settings.ts';

/** A server whose port is known. */
export type PlacedServer = Server & { readonly port: number };

/**
 * How one kind of server is run, as lines of bash. `$data` is its data folder, which is thrown away afterwards, so no
 * engine needs to write durably.
 */
export interface Engine {
  readonly usualPort: number;
  /** Fills `$data` for an empty server. It runs once for each output of `version`, and every start gets a copy. */
  readonly template?: { readonly version: string; readonly create: string };
  /** Ends all its processes at once. */
  readonly stopSignal: 'QUIT' | 'KILL';
  /** The variables that tell a library which starts its own server where the program is, each with that program. */
  readonly programVariables?: Readonly<Record<string, string>>;
  run(server: PlacedServer): string;
  /** Succeeds once `configure` can run. */
  ready(server: PlacedServer): string;
  /** Creates the accounts and databases. */
  configure?(server: PlacedServer): string[];
  /** The variables that lead its clients to it. They never replace one that is set. */
  clientDefaults?(server: PlacedServer): Record<string, string>;
}
