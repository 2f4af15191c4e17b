// The versions that manifests and build files pin or allow.
import { parse } from 'smol-toml';
import { at, captured, type Reader, type Statement, states } from './statement.ts';

/** The last JDK that compiles for each of these releases of Java. */
const LAST_COMPILER: Readonly<Record<string, number>> = { 5: 8, 6: 11, 7: 19 };
/** The oldest and the newest JDK that each major version of Gradle runs on. Java 17 needs 7.3. */
const GRADLE_JDKS: Readonly<Record<string, string>> = {
  5: '8 - 11',
  6: '8 - 13',
  7: '8 - 17',
  8: '8 - 21',
  9: '>=17',
};

export const MANIFESTS: Readonly<Record<string, Reader>> = {
  'package.json': packageJson,
  'pyproject.toml': pyproject,
  'setup.py': setuptools,
  'setup.cfg': setuptools,
  Pipfile: (text) => {
    const requires = at(parse(text), 'requires');
    return states('pin', 'python', at(requires, 'python_full_version') ?? at(requires, 'python_version'));
  },
  'go.mod': goModule,
  'go.work': goModule,
  'Cargo.toml': (text) => {
    const manifest = parse(text);
    const versions = [manifest, manifest.workspace].map((table) => at(table, 'package', 'rust-version'));
    return versions.flatMap((version) => atLeast('rust', version));
  },
  'pom.xml': pom,
  'build.gradle': gradleBuild,
  'build.gradle.kts': gradleBuild,
  '.mvn/wrapper/maven-wrapper.properties': (text) => states('pin', 'maven', wrapperVersion(text)),
  'gradle/wrapper/gradle-wrapper.properties': (text) => {
    const version = wrapperVersion(text);
    const major = Number.parseInt(version ?? '', 10);
    // conda-forge has no earlier release than 5, which runs most older builds.
    if (major < 5)
      return [
        ...states('tested', 'gradle', version),
        ...states('range', 'gradle', '<6'),
        ...states('range', 'java', '8'),
      ];
    const jdks = /^7\.[0-2](?:\.|$)/.test(version ?? '') ? '8 - 16' : GRADLE_JDKS[major];
    return [...states('pin', 'gradle', version), ...states('range', 'java', jdks)];
  },
  'CMakeLists.txt': (text) => {
    const [minimum] = captured(
      text,
      /^[ \t]*cmake_minimum_required\s{0,9}\(\s{0,9}VERSION\s{1,9}"?(\d+(?:\.\d+){0,2})/gim,
    );
    // CMake 4 refuses a project that allows a version before 3.5.
    const isOld = /^(?:2|3\.[0-4])(?:\.|$)/.test(minimum ?? '');
    return isOld ? states('range', 'cmake', `>=${minimum} <4`) : atLeast('cmake', minimum);
  },
};

function atLeast(runtime: Statement['runtime'], version: unknown): Statement[] {
  return typeof version === 'string' ? states('range', runtime, `>=${version}`) : [];
}

function packageJson(text: string): Statement[] {
  const manifest: unknown = JSON.parse(text);
  const runtimes = ['node', 'bun', 'deno'] as const;
  const forDevelopment = [at(manifest, 'devEngines', 'runtime')].flat();
  return [
    ...states('pin', 'node', at(manifest, 'volta', 'node')),
    // conda-forge has few releases of Bun, so this does not count as a pin.
    ...states('tested', 'bun', captured(String(at(manifest, 'packageManager')), /^bun@([\d.]+)/g)[0]),
    ...runtimes.flatMap((runtime) => [
      ...states('range', runtime, at(manifest, 'engines', runtime)),
      ...forDevelopment.flatMap((it) =>
        at(it, 'name') === runtime ? states('range', runtime, at(it, 'version')) : [],
      ),
    ]),
  ];
}

function pyproject(text: string): Statement[] {
  const data = parse(text);
  return [
    ...states('range', 'python', at(data, 'project', 'requires-python')),
    ...states('range', 'python', at(data, 'tool', 'poetry', 'dependencies', 'python')),
  ];
}

function setuptools(text: string): Statement[] {
  return states('range', 'python', captured(text, /python_requires {0,9}= {0,9}["']?([<>=!~][^"'\n]{1,200})/g)[0]);
}

function goModule(text: string): Statement[] {
  return [
    ...atLeast('go', captured(text, /^[ \t]*go[ \t]+(\d+(?:\.\d+){0,2})/gm)[0]),
    ...states('pin', 'go', captured(text, /^[ \t]*toolchain[ \t]+go(\S+)/gm)[0]),
  ];
}

function pom(text: string): Statement[] {
  const names =
    /<(?:maven\.compiler\.(?:release|source|target)|java\.version|jdk\.version|release|source)>\s{0,99}(?:1\.)?(\d{1,2})\s{0,99}</g;
  // A profile may build for another release, and only with a JDK that has it.
  const [outsideProfiles = ''] = text.split('<profiles>', 1);
  return compilesFor(captured(outsideProfiles, names));
}

function gradleBuild(text: string): Statement[] {
  const [toolchain] = captured(text, /(?:JavaLanguageVersion\.of|jvmToolchain) ?\( ?"?(\d{1,2})\b/g);
  const sources = captured(text, /sourceCompatibility[ =('"]{1,9}(?:JavaVersion\.VERSION_)?(?:1[._])?(\d{1,2})\b/g);
  return [...states('pin', 'java', toolchain), ...compilesFor(sources)];
}

function compilesFor(releases: readonly string[]): Statement[] {
  if (releases.length === 0) return [];
  const release = Math.max(...releases.map(Number));
  const last = LAST_COMPILER[release];
  return states('range', 'java', last ? `${release} - ${last}` : `>=${release}`);
}

/** Only the version is taken from the address. Nothing is downloaded from it. */
function wrapperVersion(text: string): string | undefined {
  return captured(
    text,
    /^[ \t]*distributionUrl.{0,999}(?:maven|gradle)-(\d+(?:\.\d+){1,2})[\w.-]{0,99}\.(?:zip|tar\.gz)/gm,
  )[0];
}
