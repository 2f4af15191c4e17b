import type { TreeFiles } from '../domain/files.ts';
import type { Settings } from '../domain/settings.ts';
import { genericToolchain } from './generic.ts';
import { detectNode } from './node/toolchain.ts';
import { overlay } from './overlay.ts';
import type { Project } from './project.ts';
import type { Ecosystem } from './toolchain.ts';

/** The first to recognise a repository has it. */
const ECOSYSTEMS: readonly Ecosystem[] = [detectNode];

/** Works out how a tree is installed and tested. It runs nothing. */
export async function detectProject(files: TreeFiles, settings: Settings): Promise<Project> {
  for (const detect of ECOSYSTEMS) {
    const toolchain = await detect(files, settings);
    if (toolchain) return overlay(toolchain, settings);
  }
  return overlay(genericToolchain(settings), settings);
}
