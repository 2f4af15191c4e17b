import { posix } from 'node:path';
import type { AnalysisCommand } from '../analysis.ts';
import type { StepResult } from '../project.ts';
import { type FailedStep, refused, type Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { InstalledPackage } from '../upgrades.ts';

/** What differs between Maven and Gradle. */
export interface BuildTool {
  readonly name: string;
  /** One for each module. */
  readonly buildFiles: readonly string[];
  /** A file that must agree with the dependencies. */
  readonly lockfile: string | null;
  /** Compiles the code and its tests. */
  readonly compiler: AnalysisCommand;
  /** The linters that the build configures. */
  readonly linters: readonly AnalysisCommand[];
  /** The files that define the build and its dependencies. */
  isManifest(path: string): boolean;
  install(session: Session, scripts: boolean): Promise<StepResult>;
  declare(path: string, text: string, added: Coordinates): Edit;
  /** Fetches what was just declared in a module. The build's own plugins and scripts get no network. */
  resolve(session: Session, added: readonly Coordinates[], module: string): Promise<StepResult>;
  /** See `Upgrader`. A package is listed once for each module that has it. */
  installed(session: Session): Promise<InstalledPackage[] | null>;
  /** `name` is `group:artifact`. */
  releasesOf(session: Session, name: string): Promise<Releases>;
  /** Fetches what the build declares now that versions in it have changed, and updates its lockfiles. */
  refresh(session: Session, declared: readonly Coordinates[]): Promise<StepResult>;
  /** What a person types to run these classes, or every test when there are none. `Class#method` runs one method. */
  commandFor(classes: readonly string[]): string;
  /** The method that a report names so. Null where the name may be a display name. */
  methodOf(name: string): string | null;
  /** A line of shell that runs them offline, and leaves this run's reports as `reports/<module>/<any>/TEST-*.xml`. */
  testLine(session: Session, classes: readonly string[], scratch: string): Promise<string>;
}

export type Releases = { readonly ok: true; readonly versions: readonly string[] } | FailedStep;

const MAX_BUILD_FILE_BYTES = 1024 * 1024;

const MAX_CHARS = 200;
const NAME = /^[A-Za-z\d][\w-]*(?:\.[\w-]+)*$/;
/** One release: no range, no `1.+`, and no word such as LATEST. */
const VERSION = /^[rv]?\d[\w-]*(?:\.[\w-]+)*$/;

/** No part holds a character that means anything to XML, Groovy, Kotlin or a shell. */
export interface Coordinates {
  readonly group: string;
  readonly artifact: string;
  readonly version: string;
}

/** A build file's new text, or why it is left alone. */
export type Edit = { readonly text: string } | { readonly refusal: string };

/** Adds the packages to the build file of `folder`, and restores the file if they cannot be resolved. */
export async function add(
  tool: BuildTool,
  session: Session,
  packages: readonly string[],
  folder: string,
): Promise<StepResult> {
  const refuse = (output: string): StepResult => refused('install', output);
  const wanted: Coordinates[] = [];
  for (const text of packages) {
    const parsed = parseCoordinates(text);
    if (!parsed)
      return refuse(`${JSON.stringify(text)} is not a package. Write group:artifact:version, with one exact version.`);
    wanted.push(parsed);
  }
  if (tool.lockfile) return refuse(`${tool.lockfile} would have to be updated too, so a person must add the package.`);
  const path = tool.buildFiles.find((it) => posix.dirname(it) === folder);
  if (!path)
    return refuse(`${JSON.stringify(folder)} has no ${tool.name} build file. Name the \`folder\` of a module.`);
  const original = await readBytes(session, path);
  if (!original) return refuse(`${path} is missing, or larger than ${MAX_BUILD_FILE_BYTES} bytes.`);

  // Edit as Latin-1, which maps each byte to one character and so preserves the file's real encoding.
  let text = original.toString('latin1');
  for (const coordinates of wanted) {
    const edit = tool.declare(path, text, coordinates);
    if ('refusal' in edit) return refuse(`${path} was not changed. ${edit.refusal}`);
    text = edit.text;
  }
  await session.write(path, Buffer.from(text, 'latin1'));
  const step = await tool.resolve(session, wanted, folder);
  if (!step.ok) await session.write(path, original);
  return step;
}

function readBytes(session: Session, path: string): Promise<Buffer | null> {
  return session.withScratchFolder(async (folder) => {
    const copy = `${folder}/base64`;
    await session.execute(`head -c ${MAX_BUILD_FILE_BYTES + 1} -- ${quote(path)} | base64 >${quote(copy)}`);
    const bytes = Buffer.from((await session.read(copy)) ?? '', 'base64');
    return bytes.length > 0 && bytes.length <= MAX_BUILD_FILE_BYTES ? bytes : null;
  });
}

/** Returns null unless the text is `group:artifact:version`. */
export function parseCoordinates(text: string): Coordinates | null {
  if (text.length > MAX_CHARS) return null;
  const [group = '', artifact = '', version = '', ...rest] = text.trim().split(':');
  const isValid = rest.length === 0 && NAME.test(group) && NAME.test(artifact) && VERSION.test(version);
  return isValid ? { group, artifact, version } : null;
}

export function notation({ group, artifact, version }: Coordinates): string {
  return `${group}:${artifact}:${version}`;
}

export function alreadyListed({ group, artifact }: Coordinates): Edit {
  return { refusal: `It lists ${group}:${artifact} already. To change the version, edit the file.` };
}
