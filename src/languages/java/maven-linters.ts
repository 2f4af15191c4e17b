import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { checkstyleFindings, spotlessFindings } from './findings.ts';

const KNOWN = [
  {
    prefix: 'checkstyle',
    group: 'org.apache.maven.plugins',
    artifact: 'maven-checkstyle-plugin',
    read: checkstyleFindings,
  },
  { prefix: 'spotless', group: 'com.diffplug.spotless', artifact: 'spotless-maven-plugin', read: spotlessFindings },
];
const LISTS = new Set(['plugin', 'execution', 'goal']);

const executionSchema = z.object({
  id: z
    .string()
    .regex(/^[\w.-]+$/)
    .default('default'),
  phase: z.string().optional(),
  goals: z.object({ goal: z.array(z.string()) }).catch({ goal: [] }),
});
const pluginSchema = z.object({
  artifactId: z.string().catch(''),
  configuration: z.unknown().optional(),
  executions: z.object({ execution: z.array(executionSchema) }).catch({ execution: [] }),
});
const pomSchema = z.object({
  project: z.object({
    artifactId: z.string(),
    build: z.object({ plugins: z.object({ plugin: z.array(pluginSchema) }) }).catch({ plugins: { plugin: [] } }),
  }),
});

export interface MavenLinter {
  /** As a person types it. */
  readonly shortGoal: string;
  /** In full, because offline Maven may be unable to look up a prefix. */
  readonly goal: string;
  translate(output: string): string;
}

/** The linters among the root POM's own build plugins. */
export async function mavenLinters(files: TreeFiles, poms: readonly string[]): Promise<MavenLinter[]> {
  const plugins = (await readPom(files, 'pom.xml'))?.build.plugins.plugin ?? [];
  const found = KNOWN.flatMap((linter) => {
    const plugin = plugins.find(({ artifactId }) => artifactId === linter.artifact);
    const check = plugin && checkGoal(plugin);
    return check ? [{ ...linter, check }] : [];
  });
  const folders = new Map<string, string>();
  for (const path of found.length > 0 ? poms : []) {
    const pom = await readPom(files, path);
    if (pom) folders.set(pom.artifactId, posix.dirname(path));
  }
  return found.map(({ prefix, group, artifact, check, read }) => ({
    shortGoal: `${prefix}:${check}`,
    goal: `${group}:${artifact}:${check}`,
    translate: (output) => read(output, folders),
  }));
}

/** An execution's settings apply only when it is named. With no settings at all, the rules would not be the project's. */
function checkGoal({ executions, configuration }: z.infer<typeof pluginSchema>): string | null {
  const execution = executions.execution.find(({ goals }) => goals.goal.includes('check'));
  if (execution) return execution.phase === 'none' ? null : `check@${execution.id}`;
  return configuration ? 'check' : null;
}

async function readPom(files: TreeFiles, path: string): Promise<z.infer<typeof pomSchema>['project'] | null> {
  const xml = (await files.read(path))?.toString() ?? '';
  const parser = new XMLParser({ parseTagValue: false, processEntities: false, isArray: (name) => LISTS.has(name) });
  try {
    return pomSchema.parse(parser.parse(xml)).project;
  } catch {
    return null;
  }
}
