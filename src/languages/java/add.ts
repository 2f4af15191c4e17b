import { posix } from 'node:path';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { refused } from '../steps.ts';
import type { BuildTool } from './build-tool.ts';
import { type Coordinates, parseCoordinates } from './coordinates.ts';

const MAX_BUILD_FILE_BYTES = 1024 * 1024;

/** Names the packages in the build file of `folder`, and takes that back unless they can be resolved. */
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

  // In Latin-1 every byte is one character, so whatever the file's encoding is, it survives.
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
