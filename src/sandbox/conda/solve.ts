// rattler reads a channel with the global `fetch`, and has no other way in. These functions replace that global, so
// they run only on a worker thread, one at a time.
import { createRequire } from 'node:module';
import type * as Rattler from '@conda-org/rattler';
import { type Build, nameIn, readCandidates } from './repodata.ts';

/**
 * What packages may expect of the system. These are the oldest systems that Node 24 runs on, so they hold on every
 * worker, and workers agree on the builds.
 */
const LINUX = { __unix: '0', __linux: '4.18', __glibc: '2.28' };
const MAC_OS = { __unix: '0', __osx: '13.5' };

export interface Problem {
  /** The file that `writeIndex` made. */
  readonly index: string;
  readonly platform: string;
  readonly specs: readonly string[];
  readonly dependencies: boolean;
}

/** Returns the builds to install, each after its dependencies. Throws the solver's explanation if there are none. */
export async function solve({ index, platform, specs, dependencies }: Problem): Promise<Build[]> {
  const candidates = readCandidates(index, specs, dependencies);
  const system = Object.entries(platform.startsWith('osx') ? MAC_OS : LINUX).map(([name, version]) =>
    placeholderBuild(name, version),
  );
  const solution = await solveAmong([...candidates, ...system], [...specs, ...system.map(({ name }) => name)]);
  const files = new Set(solution.map(({ filename }) => filename));
  const unsorted = new Map(candidates.filter(({ file }) => files.has(file)).map((build) => [build.name, build]));
  const withDependencies = (spec: string): Build[] => {
    const build = unsorted.get(nameIn(spec));
    unsorted.delete(nameIn(spec));
    return build ? [...build.depends.flatMap(withDependencies), build] : [];
  };
  return specs.flatMap(withDependencies);
}

/** Returns conda-forge's address, which rattler shows only in a solution. It uses no network. */
export async function defaultChannel(): Promise<string> {
  const [solved] = await solveAmong([placeholderBuild('any', '0')], ['any']);
  return new URL('..', solved?.url).href;
}

/** rattler gets all builds as one platform's, since they are already those that fit. */
async function solveAmong(builds: readonly Build[], specs: string[]): Promise<Rattler.SolvedPackage[]> {
  const section = (ending: string): object =>
    Object.fromEntries(builds.filter(({ file }) => file.endsWith(ending)).map((build) => [build.file, build]));
  const listing = JSON.stringify({ packages: section('.tar.bz2'), 'packages.conda': section('.conda') });
  globalThis.fetch = async (request) => {
    const { url } = request as Request;
    const response = url.endsWith('/repodata.json') ? new Response(listing) : new Response(null, { status: 404 });
    return Object.defineProperty(response, 'url', { value: url });
  };
  // Its ES module is made for bundlers. It is loaded on demand, since that compiles three megabytes of WebAssembly.
  const rattler: typeof Rattler = createRequire(import.meta.url)('@conda-org/rattler');
  return rattler.simpleSolve(specs, ['conda-forge'], ['noarch'], []);
}

/** A record for the solver that has no archive. */
function placeholderBuild(name: string, version: string): Build {
  const [file, sha256] = [`${name}-${version}-0.conda`, '0'.repeat(64)];
  return { file, sha256, subdir: 'noarch', name, version, build: '0', build_number: 0, depends: [] };
}
