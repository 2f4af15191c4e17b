import { hash } from 'node:crypto';
import { symlink } from 'node:fs/promises';
import path from 'node:path';
import type { Egress } from './egress/egress.ts';
import { makeReadableFolder, nullOn } from './host-files.ts';
import type { Tools } from './types.ts';

const NAME_DIGITS = 16;

/** What an isolation needs in order to give a command its sandbox's `Tools`. */
export interface Toolset {
  /** The folders that lead PATH, relative to the provisions. */
  readonly bins: readonly string[];
  readonly paths: readonly string[];
  readonly egress: Egress;
}

/** Gives each distinct set of tools a folder among the provisions, for its links and its registry settings. */
export class Toolsets {
  readonly #provisions: string;
  readonly #egress: Egress;
  readonly #known = new Map<string, Promise<Toolset>>();

  constructor(provisions: string, egress: Egress) {
    this.#provisions = provisions;
    this.#egress = egress;
  }

  async of({ programs, paths, registryClients }: Tools): Promise<Toolset> {
    // Sort the links, since a build in a snapshot may have recorded their folder.
    const links = Object.entries(programs).sort();
    const name = `tools-${hash('sha256', JSON.stringify([links, registryClients])).slice(0, NAME_DIGITS)}`;
    const toolset = this.#known.get(name) ?? this.#create(name, links, registryClients);
    this.#known.set(name, toolset);
    return { ...(await toolset), paths };
  }

  async #create(name: string, links: [string, string][], registryClients: readonly string[]): Promise<Toolset> {
    const bin = path.join(name, 'bin');
    try {
      for (const folder of [name, bin]) await makeReadableFolder(path.join(this.#provisions, folder));
      for (const [link, program] of links)
        await symlink(program, path.join(this.#provisions, bin, link)).catch(nullOn('EEXIST'));
    } catch (error) {
      this.#known.delete(name);
      throw error;
    }
    const egress = registryClients.length > 0 ? this.#egress.withClients(name, registryClients) : this.#egress;
    return { bins: links.length > 0 ? [bin] : [], paths: [], egress };
  }
}
