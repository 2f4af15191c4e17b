import { findCargoRegistries } from './cargo-registries.ts';
import { findGoRegistries } from './go-registries.ts';
import { findGradleRegistries } from './gradle-registries.ts';
import { findMavenRegistries } from './maven-registries.ts';
import { findNpmRegistries } from './npm-registries.ts';
import { findPipRegistries } from './pip-registries.ts';
import type { RegistrySettings } from './registry-settings.ts';

/** Each answers null when its package manager is not installed, or has nothing to tell. */
const FINDERS: readonly ((hostEnv: NodeJS.ProcessEnv) => Promise<RegistrySettings | null>)[] = [
  findNpmRegistries,
  findPipRegistries,
  findGoRegistries,
  findMavenRegistries,
  findGradleRegistries,
  findCargoRegistries,
];

export async function findRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings[]> {
  const found = await Promise.all(FINDERS.map((find) => find(hostEnv)));
  return found.filter((settings) => settings !== null);
}
