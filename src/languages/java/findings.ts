import { posix } from 'node:path';

const MAX_LINE_CHARS = 1000;
const MAVEN_JAVAC = /^\[ERROR\] ([^:]+\.java):\[(\d{1,9})(?:,\d{1,9})?\] (?:error: )?(.+)$/;
const JAVAC = /^([^:]+\.java):(\d{1,9}): error: (.+)$/;
const MAVEN_CHECKSTYLE = /^\[(?:ERROR|WARNING)\] ([^:]+):\[(\d{1,9})(?:,\d{1,9})?\] \(\w+\) (\w+): (.+)$/;
const GRADLE_CHECKSTYLE = /^\[ant:checkstyle\] \[ERROR\] ([^:]+):(\d{1,9})(?::\d{1,9})?: (.+)$/;
/** Maven names the module when it starts a goal, and again when it lists the goals that failed. */
const MODULE = /^\[INFO\] --- .{1,300} @ (\S+) ---$|^\[ERROR\] Failed to execute goal .{1,300} on project ([^\s:]+):/;
const UNFORMATTED_FILE = /^\[ERROR\] {5}(\S.*)$/;

/** Each module's folder, by its artifact id. */
export type Folders = ReadonlyMap<string, string>;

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
    return path && `${posix.join(folder, path)}:1: [spotless] Not formatted. \`mvn -o spotless:apply\` mends it.`;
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
