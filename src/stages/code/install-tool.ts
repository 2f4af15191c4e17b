import { posix } from 'node:path';
import { z } from 'zod';
import { defineTool, type Tool, type ToolSpec } from '../../agent/tool.ts';
import type { EditWorkspace } from '../shared/edit-workspace.ts';

const MAX_PACKAGES = 20;
const MAX_NAME_CHARS = 200;
/** The characters of package names and versions in any ecosystem. Each toolchain applies a stricter rule of its own. */
const PACKAGE_SPEC = /^[@A-Za-z\d][\w@/.:+*^~<>=!,[\]-]*$/;
const URL_OR_PATH =
  /\/\/|\.\.|(?:^|@)(?:(?:file|link|git|github|https?|ssh):|git\+|[./]|~\/)|\.(?:tgz|tar|tar\.gz|whl)$/i;

const parameters = z.object({
  packages: z
    .array(z.string().trim().max(MAX_NAME_CHARS))
    .min(1)
    .max(MAX_PACKAGES)
    .describe("Names in the registry, each with a version if it matters, in the package manager's own form"),
  folder: z
    .string()
    .trim()
    .max(MAX_NAME_CHARS)
    .default('.')
    .describe('The project or workspace package that needs them, where there are several'),
});

export const INSTALL: ToolSpec<z.infer<typeof parameters>> = {
  name: 'install',
  description:
    "Add dependencies with the repository's package manager, with install scripts off. The manifest and the lockfile join your change. Use it only when what is installed cannot do the job.",
  parameters,
};

/** Whether the text can only name a package in a registry, and no option, address or file. */
export function isRegistryPackage(text: string): boolean {
  return PACKAGE_SPEC.test(text) && !URL_OR_PATH.test(text);
}

/** The folder's plain path from the root. Null if it is absolute, or leads out of the checkout. */
export function folderInCheckout(folder: string): string | null {
  const relative = posix.join(folder, '.').replace(/(?<=.)\/$/, '');
  return /^\/|^\.\.(?:\/|$)|\0/.test(relative) ? null : relative;
}

/** Returns the `install` tool if the toolchain can add packages. `refusal` says why the model may not edit yet. */
export function installTools(workspace: EditWorkspace, refusal: () => string | null): Tool[] {
  if (!workspace.project.add) return [];
  const install = defineTool({
    ...INSTALL,
    hasWorked: (result) => result.startsWith('Installed.'),
    changesFiles: true,
    async run({ packages, folder }): Promise<string> {
      const invalidName = packages.find((name) => !isRegistryPackage(name));
      if (invalidName !== undefined) {
        return `Not installed: ${JSON.stringify(invalidName)} is not a package's name. Options, URLs, git repositories and files are refused.`;
      }
      const relativeFolder = folderInCheckout(folder);
      if (relativeFolder === null) return 'Not installed: `folder` must be relative, and inside the checkout.';
      return refusal() ?? describe(await workspace.add(packages, relativeFolder));
    },
  });
  return [install];
}

function describe(result: Awaited<ReturnType<EditWorkspace['add']>>): string {
  if ('problem' in result) return result.problem;
  if (result.ok) return `Installed. Files changed: ${result.paths.join(', ') || 'none'}.`;
  const hosts = result.refusedHosts.join(', ');
  const refused = hosts && ` It was refused access to ${hosts}, which only the operator can allow.`;
  return `\`${result.command}\` failed.${refused}\n${result.output}`;
}
