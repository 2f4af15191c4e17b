import type { FailureType } from '../../core/task/test-run.ts';
import type { Report } from '../report.ts';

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
const CURES: readonly (readonly [RegExp, string])[] = [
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

/** What the operator can do about a build that failed with this output, if the toolchain is the cause. */
export function cureFor(output: string): string | null {
  const release = TOO_OLD.exec(output)?.[1];
  if (release)
    return `This machine's JDK cannot compile for Java ${release}. Install JDK ${release}, and set JAVA_HOME to it.`;
  return CURES.find(([sign]) => sign.test(output))?.[1] ?? null;
}

/** By the exception that failed the test, or else by those that caused it. */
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
