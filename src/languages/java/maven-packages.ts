// Asks Maven which packages a build has, and which releases a package has.
import { type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { InstalledPackage } from '../upgrades.ts';
import type { Releases } from './build-tool.ts';

/** The last release that runs on Maven before 3.6.3. */
export const DEPENDENCY_PLUGIN = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1';
/** The indent, then `group:artifact:type`, any classifier, the version, and a scope for all but a module itself. */
const TREE_LINE = /^([ |+\\-]*)([\w.-]+):([\w.-]+):(\S+)/gm;
const DIRECT_INDENT = '+- '.length;

/** `mvn` is the start of the command, and `folders` has each module's folder by its artifact. */
export function listPackages(
  session: Session,
  mvn: string,
  folders: ReadonlyMap<string, string>,
): Promise<InstalledPackage[] | null> {
  return session.withScratchFolder(async (folder) => {
    const file = `${folder}/tree`;
    const step = await session.step(
      `${mvn} -o -q ${DEPENDENCY_PLUGIN}:tree -DappendOutput -DoutputFile=${quote(file)}`,
    );
    const lines = [...((step.ok && (await session.read(file))) || '').matchAll(TREE_LINE)];
    const modules = new Set(
      lines.filter(([, indent]) => !indent).map(([, , group, artifact]) => `${group}:${artifact}`),
    );
    let module = '.';
    const found = lines.flatMap(([, indent = '', group = '', artifact = '', rest = '']) => {
      const [name, version = ''] = [`${group}:${artifact}`, rest.split(':').at(-2)];
      if (indent === '') module = folders.get(artifact) ?? '.';
      if (modules.has(name)) return [];
      const location = `${session.home}/${cacheOf(name)}/${version}/${artifact}-${version}.jar`;
      return [{ name, version, location, usedBy: indent.length === DIRECT_INDENT ? [module] : [] }];
    });
    return step.ok ? found : null;
  });
}

/** Maven saves each repository's list of versions while it looks for the newest. */
export async function listReleases(session: Session, mvn: string, name: string): Promise<Releases> {
  const get = `${DEPENDENCY_PLUGIN}:get -Dtransitive=false -Dartifact=${name}:RELEASE:pom`;
  const step = shownAs(`mvn ${get}`, await session.install(`${mvn} -q -N -U ${get}`, {}));
  const lists = await session.printed(`cat "$HOME"/${cacheOf(name)}/maven-metadata-*.xml`);
  return lists === null && !step.ok
    ? step
    : { ok: true, versions: lists?.match(/(?<=<version>)[\w.-]{1,100}(?=<)/g) ?? [] };
}

/** Relative to HOME. */
function cacheOf(name: string): string {
  const [group = '', artifact] = name.split(':');
  return `.m2/repository/${group.replaceAll('.', '/')}/${artifact}`;
}
