import { type Requirement, runtimeNameSchema } from '../../core/task/runtimes.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { TreeFiles } from '../../lib/files.ts';

export async function readRequirements(_files: TreeFiles, { runtimes }: Settings): Promise<Requirement[]> {
  return runtimeNameSchema.options.flatMap((runtime) => {
    const version = runtimes[runtime];
    return version ? [{ runtime, kind: 'setting', version, file: '.github/agent.yml' }] : [];
  });
}
