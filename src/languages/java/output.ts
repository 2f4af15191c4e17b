import { posix } from 'node:path';
import type { FailureType } from '../../core/task/test-run.ts';
import type { Report } from '../test-run.ts';

const MAX_LINE_CHARS = 1000;
/** Captures the file of a compiler error, in Maven's format or in javac's. */
const COMPILER_ERROR = /^\[ERROR\] ([^:]+\.java):\[\d+(?:,\d+)?\] |^(?!\[\S+\] )([^:]+\.java):\d+: error: /;
const ERROR_DETAIL_LINE = /^(?:\[ERROR\])? {1,8}(?:symbol|location|required|found|reason) ?:/;
const SYNTAX_ERROR =
  /\bexpected$|illegal (?:start|character)|reached end of file|unclosed |not a statement|already defined/m;
const SYMBOL_OR_TYPE_ERROR =
  /cannot find symbol|does not exist|cannot be applied|no suitable (?:method|constructor)|incompatible types|does not override|has private access|is not public/;

const TEST_FAILURE_PATTERNS: readonly (readonly [FailureType, RegExp])[] = [
  ['timeout', /TestTimedOutException|ThreadTimeoutException|TimeoutException: .{0,300}timed out after/],
  [
    'assertion',
    /Assertion(?:Failed)?Error|ComparisonFailure|MultipleFailuresError|org\.mockito\.exceptions\.verification/,
  ],
  ['environment', /UnknownHostException|ConnectException|UnsatisfiedLinkError|valid Docker environment/],
  ['import', /ClassNotFoundException|NoSuchMethodError|NoClassDefFoundError: (?!Could not initialize)/],
];

const UNSUPPORTED_RELEASE = /(?:invalid (?:target|source) release:|release version) (\d{1,3})\b/;
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [
    /RequireJavaVersion|UnsupportedClassVersionError|Unsupported class file major version|Cannot find a Java installation|No (?:compatible|matching) toolchains|requires (?:at least )?JVM|option \d+ is no longer supported/,
    'The build needs another version of the JDK. Set `runtimes.java` in `.github/agent.yml`.',
  ],
  [
    /RequireMavenVersion|requires Maven version/,
    'The build needs another version of Maven. Set `runtimes.maven` in `.github/agent.yml`.',
  ],
  [
    /requires (?:at least )?Gradle|Minimum supported Gradle version/,
    'The build needs another version of Gradle. Set `runtimes.gradle` in `.github/agent.yml`.',
  ],
  [
    /Plugin \[id: .{1,300}\] was not found/,
    "A plugin is not on Maven Central. Ask the operator to allow the hosts of Gradle's plugin portal in `AGENT_EGRESS_ALLOW`.",
  ],
  [/PKIX path building failed/, "The JDK does not trust the registry. Add its certificate to the JDK's trust store."],
];

const MAVEN_JAVAC_ERROR = /^\[ERROR\] ([^:]+\.java):\[(\d{1,9})(?:,\d{1,9})?\] (?:error: )?(.+)$/;
const PLAIN_JAVAC_ERROR = /^([^:]+\.java):(\d{1,9}): error: (.+)$/;
const MAVEN_CHECKSTYLE_FINDING = /^\[(?:ERROR|WARNING)\] ([^:]+):\[(\d{1,9})(?:,\d{1,9})?\] \(\w+\) (\w+): (.+)$/;
const GRADLE_CHECKSTYLE_FINDING = /^\[ant:checkstyle\] \[ERROR\] ([^:]+):(\d{1,9})(?::\d{1,9})?: (.+)$/;
/** Maven names the module when it starts a goal, and again when it lists the goals that failed. */
const MAVEN_MODULE_NAME =
  /^\[INFO\] --- .{1,300} @ (\S+) ---$|^\[ERROR\] Failed to execute goal .{1,300} on project ([^\s:]+):/;
const UNFORMATTED_FILE = /^\[ERROR\] {5}(\S.*)$/;

/** Each module's folder, by its artifact id. */
export type Folders = ReadonlyMap<string, string>;

/** Returns what can be done about a failed build, if the toolchain is the cause. */
export function remedyFor(output: string): string | null {
  const release = UNSUPPORTED_RELEASE.exec(output)?.[1];
  if (release)
    return `This JDK cannot compile for Java ${release}. Set \`runtimes.java\` to ${release} in \`.github/agent.yml\`.`;
  return REMEDIES.find(([pattern]) => pattern.test(output))?.[1] ?? null;
}

/** Classifies a failed test by the exceptions in its message, including their causes. Stack frames are ignored. */
export function testFailureType(message: string): FailureType {
  const lines = message.split('\n').map((line) => line.slice(0, MAX_LINE_CHARS));
  const causes = lines.filter((line) => !/^\s+at /.test(line)).join('\n');
  return TEST_FAILURE_PATTERNS.find(([, pattern]) => pattern.test(causes))?.[0] ?? 'runtime';
}

/**
 * Returns one failure for each file with compiler errors, without the duplicates that build tools print. A missing
 * symbol or a type error is classed `import`, like a missing export, because a change to the code under test can fix
 * it.
 */
export function compileFailures(output: string): Report['loadFailures'] {
  const errors = new Map<string, Set<string>>();
  let currentFileErrors: Set<string> | undefined;
  for (const rawLine of output.split(/\r?\n/)) {
    const line = rawLine.slice(0, MAX_LINE_CHARS);
    const file = COMPILER_ERROR.exec(line.trim())?.slice(1).find(Boolean);
    if (file) currentFileErrors = errors.set(file, errors.get(file) ?? new Set()).get(file);
    if (file || ERROR_DETAIL_LINE.test(line)) currentFileErrors?.add(line.replace('[ERROR]', '').trim());
  }
  return [...errors].map(([file, lines]) => {
    const message = [...lines].join('\n');
    return {
      file,
      message,
      type: SYMBOL_OR_TYPE_ERROR.test(message) && !SYNTAX_ERROR.test(message) ? 'import' : 'syntax',
    };
  });
}

/** Classifies a failed build that reported neither a compiler error nor a failed test. */
export function buildFailureType(output: string): FailureType {
  if (/Non-parseable POM|Could not compile (?:build|settings) file|Script compilation error/.test(output))
    return 'syntax';
  if (/There was a timeout (?:or other error )?in the fork/.test(output)) return 'timeout';
  return /forked VM terminated|finished with non-zero exit value/.test(output) ? 'runtime' : 'environment';
}

export function javacFindings(output: string): string {
  return extractFindings(output, new Map(), (text) => {
    const [, path, line, message] = MAVEN_JAVAC_ERROR.exec(text) ?? PLAIN_JAVAC_ERROR.exec(text) ?? [];
    return path && `${path}:${line}: error: ${message}`;
  });
}

/**
 * Returns the findings without a severity, so they count as errors only if the command fails. Maven has already dropped
 * those below the build's severity threshold.
 */
export function checkstyleFindings(output: string, folders: Folders = new Map()): string {
  return extractFindings(output, folders, (text, folder) => {
    const [, path, line, rule, message] = MAVEN_CHECKSTYLE_FINDING.exec(text) ?? [];
    if (path) return `${posix.join(folder, path)}:${line}: [${rule}] ${message}`;
    const [, file, row, rest] = GRADLE_CHECKSTYLE_FINDING.exec(text) ?? [];
    return file && `${file}:${row}: ${rest}`;
  });
}

/** Spotless gives no line numbers, so this uses line 1. */
export function spotlessFindings(output: string, folders: Folders): string {
  if (!output.includes('had format violations')) return output;
  return extractFindings(output, folders, (text, folder) => {
    const [, path] = UNFORMATTED_FILE.exec(text) ?? [];
    return path && `${posix.join(folder, path)}:1: [spotless] Not formatted. \`mvn -o spotless:apply\` fixes it.`;
  });
}

/**
 * Returns the distinct findings, one per line. If there are none, it returns the output, which may explain a failure.
 */
function extractFindings(
  output: string,
  folders: Folders,
  parseFinding: (text: string, folder: string) => string | undefined,
): string {
  const findings = new Set<string>();
  let folder = '.';
  for (const rawLine of output.split('\n')) {
    const text = rawLine.slice(0, MAX_LINE_CHARS).trim();
    const module = MAVEN_MODULE_NAME.exec(text)?.slice(1).find(Boolean);
    if (module) folder = folders.get(module) ?? '.';
    const finding = parseFinding(text, folder);
    if (finding) findings.add(finding);
  }
  return findings.size > 0 ? [...findings].join('\n') : output;
}
