import { join } from 'node:path';
import type { Environment } from '../config/environment.ts';
import { Mirrors } from '../workspace/mirror.ts';

export function mirrorsFor({ dataDir, repositoryBytes }: Environment): Mirrors {
  return new Mirrors(join(dataDir, 'mirrors'), repositoryBytes);
}
