import { posix } from 'node:path';
import type { FailureType } from '../../core/task/test-run.ts';
import type { Report } from '../test-run.ts';

const MAX_LINE_CHARS = 1000;
/** Maven's form, and javac's own. */
const COMPILER_ERROR = /^\[ERROR\] (\S+\.java):\[\d+(?:,\d+)?\] |^(\S+\.java):\d+: error: /;
const EXPLANATION = /^(?:\[ERROR\])? {1,8}(?:symbol|location|required|found|reason) ?:/;
const MALFORMED =
  /\bexpected$|illegal (?:start|character)|reached end of file|unclosed |not a statement|already defined/m;
const MISSING =
  /cannot find symbol|does not exist|cannot be applied|no suitable (?:method|constructor)|incompatible types|does not override|has private access|is not public/;

const TEST_SIGNS: readonly (readonly [FailureType, RegExp])[] = [
  ['timeout', /TestTimedOutException|ThreadTimeoutException|TimeoutException: .{0,300}timed out after/],
  [
    'assertion',
    /Assertion(?:Failed)?Error|ComparisonFailure|MultipleFailuresError|org\.mockito\.exceptions\.verification/,
  ],
  ['environment', /UnknownHostException|ConnectException|UnsatisfiedLinkError|valid Docker environment/],
  ['import', /ClassNotFoundException|NoSuchMethodError|NoClassDefFoundError: (?!Could not initialize)/],
];

const TOO_OLD = /(?:invalid (?:target|source) release:|release version) (\d{1,3})\b/;
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/\bmvn: (?:command )?not found/, "Maven is not installed. Install it and a JDK, and put `mvn` on Redgreen's PATH."],
  [
    /\bgradle: (?:command )?not found/,
    "Gradle is not installed, and Redgreen does not let a wrapper download it. Install the version that gradle/wrapper/gradle-wrapper.properties names, and put `gradle` on Redgreen's PATH.",
  ],
  [/JAVA_HOME|No compiler is provided/, "No JDK is installed. Install one, and put `javac` on Redgreen's PATH."],
  [
    /RequireJavaVersion|UnsupportedClassVersionError|Cannot find a Java installation|option \d+ is no longer supported/,
    'The build needs another version of the JDK. Install it, and set JAVA_HOME to it.',
  ],
  [/RequireMavenVersion|requires Maven version/, "This machine's Maven is too old. Install the version named below."],
  [/PKIX path building failed/, "The JDK does not trust the registry. Add its certificate to the JDK's trust store."],
];

const MAVEN_JAVAC = /^\[ERROR\] ([^:]+\.java):\[(\d{1,9})(?:,\d{1,9})?\] (?:error: )?(.+)$/;
const JAVAC = /^([^:]+\.java):(\d{1,9}): error: (.+)$/;
const MAVEN_CHECKSTYLE = /^\[(?:ERROR|WARNING)\] ([^:]+):\[(\d{1,9})(?:,\d{1,9})?\] \(\w+\) (\w+): (.+)$/;
const GRADLE_CHECKSTYLE = /^\[ant:checkstyle\] \[ERROR\] ([^:]+):(\d{1,9})(?::\d{1,9})?: (.+)$/;
/** Maven names the module when it starts a goal, and again when it lists the goals that failed. */
const MODULE = /^\[INFO\] --- .{1,300} @ (\S+) ---$|^\[ERROR\] Failed to execute goal .{1,300} on project ([^\s:]+):/;
const UNFORMATTED_FILE = /^\[ERROR\] {5}(\S.*)$/;

/** Each module's folder, by its artifact id. */
export type Folders = ReadonlyMap<string, string>;

/** Returns what the operator can do about a failed build, if the toolchain is the cause. */
export function remedyFor(output: string): string | null {
  const release = TOO_OLD.exec(output)?.[1];
  if (release)
    return `This machine's JDK cannot compile for Java ${release}. Install JDK ${release}, and set JAVA_HOME to it.`;
  return REMEDIES.find(([sign]) => sign.test(output))?.[1] ?? null;
}

/** Classifies a failure by its exception, or else by that exception's causes. */
export function testFailureType(message: string): FailureType {
  const lines = message.split('\n').map((line) => line.slice(0, MAX_LINE_CHARS));
  const causes = lines.filter((line) => !/^\s+at /.test(line)).join('\n');
  return TEST_SIGNS.find(([, sign]) => sign.test(causes))?.[0] ?? 'runtime';
}

/** One failure for each file that the compiler refused. Build tools print each error twice. */
export function compileFailures(output: string): Report['loadFailures'] {
  const errors = new Map<string, Set<string>>();
  let current: Set<string> | undefined;
  for (const whole of output.split(/\r?\n/)) {
    const line = whole.slice(0, MAX_LINE_CHARS);
    const file = COMPILER_ERROR.exec(line.trim())?.slice(1).find(Boolean);
    if (file) current = errors.set(file, errors.get(file) ?? new Set()).get(file);
    if (file || EXPLANATION.test(line)) current?.add(line.replace('[ERROR]', '').trim());
  }
  return [...errors].map(([file, lines]) => {
    const message = [...lines].join('\n');
    return { file, message, type: MISSING.test(message) && !MALFORMED.test(message) ? 'import' : 'syntax' };
  });
}

/** For a build that failed with neither a compiler error nor a failed test to show for it. */
export function buildFailureType(output: string): FailureType {
  if (/Non-parseable POM|Could not compile (?:build|settings) file|Script compilation error/.test(output))
    return 'syntax';
  return /forked VM terminated|finished with non-zero exit value/.test(output) ? 'runtime' : 'environment';
}

export function javacFindings(output: string): string {
  return restate(output, new Map(), (text) => {
    const [, path, line, message] = MAVEN_JAVAC.exec(text) ?? JAVAC.exec(text) ?? [];
    return path && `${path}:${line}: error: ${message}`;
  });
}

/** Maven lists only what is severe enough for the build's settings. With no level, that counts if the goal fails. */
export function checkstyleFindings(output: string, folders: Folders = new Map()): string {
  return restate(output, folders, (text, folder) => {
    const [, path, line, rule, message] = MAVEN_CHECKSTYLE.exec(text) ?? [];
    if (path) return `${posix.join(folder, path)}:${line}: [${rule}] ${message}`;
    const [, file, row, rest] = GRADLE_CHECKSTYLE.exec(text) ?? [];
    return file && `${file}:${row}: ${rest}`;
  });
}

/** Spotless judges whole files. */
export function spotlessFindings(output: string, folders: Folders): string {
  if (!output.includes('had format violations')) return output;
  return restate(output, folders, (text, folder) => {
    const [, path] = UNFORMATTED_FILE.exec(text) ?? [];
    return path && `${posix.join(folder, path)}:1: [spotless] Not formatted. \`mvn -o spotless:apply\` fixes it.`;
  });
}

/** Each finding once, since build tools repeat them. Output with no finding stays, to explain a failure. */
function restate(output: string, folders: Folders, read: (text: string, folder: string) => string | undefined): string {
  const findings = new Set<string>();
  let folder = '.';
  for (const whole of output.split('\n')) {
    const text = whole.slice(0, MAX_LINE_CHARS).trim();
    const module = MODULE.exec(text)?.slice(1).find(Boolean);
    if (module) folder = folders.get(module) ?? '.';
    const finding = read(text, folder);
    if (finding) findings.add(finding);
  }
  return findings.size > 0 ? [...findings].join('\n') : output;
}
