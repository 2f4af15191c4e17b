// What Redgreen knows about each runtime: its packages, its programs and its variables.
import type { RuntimeName } from '../../core/task/runtimes.ts';
import { compareVersions } from '../versions/constraint.ts';

type Variables = Readonly<Record<string, string>>;

export interface Runtime {
  /** conda-forge's packages that are released together, with the runtime's own version. */
  readonly packages: readonly [string, ...string[]];
  /** Packages that are installed beside them, at any version. */
  readonly extras?: readonly string[];
  /** True where the packages depend on nothing but another runtime, which has a prefix of its own. */
  readonly withoutDependencies?: boolean;
  /** The runtimes that it cannot work without. */
  readonly needs?: readonly RuntimeName[];
  /** No other program of its prefix goes on PATH. The runtime is installed if the first is. */
  readonly programs: readonly [string, ...string[]];
  /** The files in a prefix's `bin` that go on PATH under other names, by those names. */
  aliases?(version: string): Variables;
  /** Other programs that show that a command needs it. */
  readonly impliedBy?: readonly string[];
  /** A line of shell that prints the version. It may also print `home=<folder>`, which `variables` is then given. */
  readonly ask: string;
  /** Captures the version in what `ask` prints. */
  readonly version: RegExp;
  /** A line of shell that fails where a distribution has left out a part. Such an installation is the last choice. */
  readonly isComplete?: string;
  /** Matches the output of an install that failed for want of it. */
  readonly missedIn?: RegExp;
  /** The runtime whose current release names the registries, where this version cannot. */
  registryClient?(version: string): RuntimeName | null;
  variables?(place: Place): { readonly env?: Variables; readonly installEnv?: Variables };
}

export interface Place {
  /** The folder above the `bin` that holds the first program's real file. */
  readonly home: string;
  /** The `bin` of its `registryClient`, if that was fetched. */
  readonly clientBin: string | undefined;
  readonly isFetched: boolean;
  readonly hasCompiler: boolean;
}

const NODE_AND_HEADERS = `console.log(process.version);
const home = path.resolve(process.execPath, "../..");
if (fs.existsSync(home + "/include/node/node.h")) console.log("home=" + home);`;

export const RUNTIMES: Readonly<Record<RuntimeName, Runtime>> = {
  node: {
    packages: ['nodejs'],
    programs: ['node', 'npm', 'npx', 'corepack'],
    impliedBy: ['yarn', 'pnpm'],
    ask: `node -e '${NODE_AND_HEADERS}'`,
    version: /^v([\d.]+)/m,
    isComplete: 'command -v npm',
    // With these, node-gyp downloads no headers. Only installs get the older variable, since npm 11 warns of it.
    variables: ({ home, isFetched }) => ({
      env: { npm_package_config_node_gyp_nodedir: home },
      // A fetched Node keeps the headers of libuv, OpenSSL and zlib outside its own.
      installEnv: { npm_config_nodedir: home, ...(isFetched && { CPATH: `${home}/include` }) },
    }),
  },
  bun: { packages: ['bun'], programs: ['bun', 'bunx'], ask: 'bun --version', version: /^(\d[\d.]*)/m },
  deno: { packages: ['deno'], programs: ['deno'], ask: 'deno --version', version: /^deno ([\d.]+)/m },
  python: {
    packages: ['python'],
    extras: ['pip'],
    programs: ['python3', 'python', 'pip', 'pip3'],
    aliases: (version) => ({ [`python${version.split('.', 2).join('.')}`]: 'python3' }),
    impliedBy: ['pytest', 'tox', 'nox', 'poetry', 'pipenv'],
    ask: 'python3 --version',
    version: /^Python ([\d.]+)/m,
    isComplete: 'python3 -I -c "import ensurepip, venv"',
    missedIn: /gyp ERR! find Python|Can't find Python executable|No module named 'distutils'|invalid mode: 'rU'/,
  },
  go: {
    packages: ['go'],
    programs: ['go', 'gofmt'],
    ask: 'go version',
    version: /^go version go([\d.]+)/m,
    // Earlier releases have no default module proxy.
    registryClient: (version) => (compareVersions(version, '1.13') < 0 ? 'go' : null),
    // conda-forge's builds name a compiler of their own, or turn cgo off. They also read `LDFLAGS`, which only an
    // install has, so that no test run could use what it compiled.
    variables: ({ home, hasCompiler }) => ({
      env: { GOROOT: home, CGO_ENABLED: hasCompiler ? '1' : '0', CC: 'cc', CXX: 'c++', CGO_LDFLAGS: '-O2 -g' },
    }),
  },
  rust: {
    packages: ['rust'],
    needs: ['gcc'],
    programs: ['rustc', 'cargo', 'rustdoc', 'cargo-clippy', 'clippy-driver', 'cargo-fmt', 'rustfmt'],
    ask: 'rustc --version',
    version: /^rustc ([\d.]+)/m,
    isComplete: 'command -v cargo',
    missedIn: /can't find Rust compiler|Cargo, the Rust package manager, is not installed/,
    // Before 1.70 the default index is a git repository, and before 1.85 many current crates cannot even be read.
    registryClient: (version) => (compareVersions(version, '1.85') < 0 ? 'rust' : null),
    variables: ({ clientBin }) => (clientBin ? { installEnv: { REDGREEN_REGISTRY_CLIENT: clientBin } } : {}),
  },
  java: {
    packages: ['openjdk'],
    programs: ['javac', 'java', 'jar', 'javap', 'javadoc', 'jarsigner', 'jcmd', 'jdeps', 'jlink', 'keytool'],
    ask: 'javac -version',
    // Java 8 calls itself 1.8.0_412.
    version: /^javac (?:1\.)?([\d._]+)/m,
    variables: ({ home }) => ({ env: { JAVA_HOME: home } }),
  },
  maven: {
    packages: ['maven'],
    withoutDependencies: true,
    needs: ['java'],
    programs: ['mvn'],
    impliedBy: ['./mvnw'],
    ask: 'mvn --batch-mode --version',
    version: /Apache Maven ([\d.]+)/,
  },
  gradle: {
    packages: ['gradle'],
    withoutDependencies: true,
    needs: ['java'],
    programs: ['gradle'],
    impliedBy: ['./gradlew'],
    ask: 'gradle --version',
    version: /^Gradle ([\d.]+)/m,
    registryClient: () => 'maven',
  },
  cmake: {
    packages: ['cmake'],
    extras: ['ninja'],
    needs: ['gcc'],
    programs: ['cmake', 'ctest', 'cpack', 'ninja'],
    ask: 'cmake --version',
    version: /^cmake version ([\d.]+)/m,
    missedIn: /CMake (?:must be|is not) installed/,
  },
  gcc: {
    packages: ['gcc', 'gxx'],
    extras: ['binutils', 'make', 'pkg-config'],
    programs: [
      'cc',
      'c++',
      'gcc',
      'g++',
      'cpp',
      'make',
      'pkg-config',
      'ar',
      'as',
      'ld',
      'nm',
      'objcopy',
      'objdump',
      'ranlib',
      'strip',
    ],
    // The package's `pkg-config` is a script that does not work through a link.
    aliases: () => ({ 'pkg-config': 'pkg-config.bin' }),
    ask: 'cc -dumpfullversion -dumpversion',
    version: /^(\d[\d.]*)/m,
    isComplete: 'command -v c++ && command -v make',
    missedIn:
      /gyp ERR!|command '\S{0,60}(?:cc|\+\+)' failed|No such file or directory: '\S{0,60}(?:cc|\+\+)'|Unknown compiler|C compiler|requires cgo/,
    // A program that loads an extension may have loaded an older C++ library than this compiler's.
    variables: () => ({ installEnv: { LDFLAGS: '-static-libstdc++' } }),
  },
  postgres: {
    packages: ['postgresql'],
    // Older builds read the time zones from this package, and do not depend on it.
    extras: ['tzdata'],
    programs: [
      'initdb',
      'postgres',
      'pg_ctl',
      'pg_isready',
      'pg_config',
      'pg_dump',
      'pg_restore',
      'psql',
      'createdb',
      'createuser',
      'dropdb',
    ],
    ask: 'initdb --version',
    version: /\(PostgreSQL\) ([\d.]+)/,
    missedIn: /pg_config executable not found/,
    // A driver that is built against this libpq must find it again when it is loaded.
    variables: ({ home }) => ({ installEnv: { LDFLAGS: `-Wl,-rpath,${home}/lib` } }),
  },
  mysql: {
    packages: ['mysql-server', 'mysql-client'],
    programs: ['mysqld', 'mysql', 'mysqladmin', 'mysqldump'],
    ask: 'mysqld --version',
    version: /Ver ([\d.]+)(?!.*MariaDB)/,
  },
  redis: {
    packages: ['redis-server'],
    programs: ['redis-server', 'redis-cli'],
    ask: 'redis-server --version',
    version: / v=([\d.]+)/,
  },
  mongodb: {
    packages: ['mongodb'],
    programs: ['mongod', 'mongos'],
    ask: 'mongod --version',
    version: /^db version v([\d.]+)/m,
  },
};
