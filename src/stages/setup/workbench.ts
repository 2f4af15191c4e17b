import { z } from 'zod';
import type { Tool } from '../../agent/tool.ts';
import { bashTool } from '../../agent/tools/bash.ts';
import { argumentText } from '../../agent/tools/files.ts';
import type { Project } from '../../languages/project.ts';
import type { Shell } from '../../sandbox/types.ts';
import type { Checkout } from '../../workspace/checkout.ts';

const commandSchema = z.object({
  command: argumentText(10_000).min(1),
  services: z.boolean().optional().describe("Start the latest recipe's services for this command"),
});

/** A checkout of the base commit, and the project by which it is installed and tested. */
export interface Place {
  readonly checkout: Checkout;
  readonly project: Project;
}

/** Holds the sandbox that the model's shell runs in. It follows the latest replay, so that a failure can be examined. */
export class Workbench implements AsyncDisposable {
  readonly #openFirst: () => Promise<Place>;
  #place: Place | null = null;

  /** `openFirst` is called only if the model uses its shell before any replay. */
  constructor(openFirst: () => Promise<Place>) {
    this.#openFirst = openFirst;
  }

  async moveTo(place: Place): Promise<void> {
    const left = this.#place;
    this.#place = place;
    await left?.checkout.sandbox.close();
  }

  /** No text of an issue or a change enters this conversation, so the shell may reach what an install reaches. */
  tool(timeoutMs: number): Tool<z.infer<typeof commandSchema>> {
    return {
      name: 'bash',
      parameters: commandSchema,
      changesFiles: true,
      howToSeeMore: 'Filter with grep or tail.',
      description: `Run a command in a new shell at the checkout's root, with the package registries in reach. All its processes end with it, or after ${timeoutMs / 1000} s.`,
      run: async (args): Promise<string> => {
        this.#place ??= await this.#openFirst();
        const { programFolders, env, serve } = this.#place.project;
        return bashTool(withRegistries(this.#place.checkout.sandbox), { timeoutMs, programFolders, env, serve }).run(
          args,
        );
      },
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#place?.checkout.sandbox.close();
  }
}

function withRegistries(shell: Shell): Shell {
  return {
    root: shell.root,
    home: shell.home,
    async run(command): ReturnType<Shell['run']> {
      const result = await shell.run({ ...command, env: { CI: 'true', ...command.env }, network: 'registries' });
      return { ...result, stderr: Buffer.concat([result.stderr, Buffer.from(describeRefused(result.refusedHosts))]) };
    },
  };
}

export function describeRefused(hosts: readonly string[]): string {
  return hosts.length > 0 ? `\n[Out of reach, whatever you try: ${hosts.join(', ')}]` : '';
}
