// The programs that a repository is built and tested with, and the versions of them that it asks for.
import { z } from 'zod';

/** What people call each runtime, by its key in `agent.yml`. */
export const RUNTIME_TITLES = {
  node: 'Node',
  bun: 'Bun',
  deno: 'Deno',
  python: 'Python',
  go: 'Go',
  rust: 'Rust',
  java: 'Java',
  maven: 'Maven',
  gradle: 'Gradle',
  cmake: 'CMake',
  gcc: 'GCC',
  postgres: 'PostgreSQL',
  mysql: 'MySQL',
  redis: 'Redis',
  mongodb: 'MongoDB',
} as const;

export type RuntimeName = keyof typeof RUNTIME_TITLES;
export const runtimeNameSchema = z.enum(Object.keys(RUNTIME_TITLES) as RuntimeName[]);

/** One statement of a repository about a runtime's version. */
export interface Requirement {
  readonly runtime: RuntimeName;
  /**
   * `setting` is from `agent.yml`, and replaces all others, as does a model's `recipe`. `pin` is the version that the
   * project is developed with, `tested` is one of those that its CI runs, and `range` is what it allows.
   * With `image`, `version` names a container image that the plain server only stands in for.
   */
  readonly kind: 'setting' | 'recipe' | 'pin' | 'tested' | 'range' | 'image';
  /** As it is written: `20`, `v18.19.0`, `lts/iron`, `>=3.9,<4`, `1.22.x`, `stable`. */
  readonly version: string;
  /** The path of the file, from the repository's root. */
  readonly file: string;
}

export const usedRuntimeSchema = z.object({
  runtime: runtimeNameSchema,
  version: z.string(),
  /** `installed` means that the worker or its image already had it. */
  origin: z.enum(['installed', 'fetched']),
  /** What decided the version. Null when the repository names none. */
  asked: z.object({ version: z.string(), file: z.string() }).nullable(),
  /** A sentence that says why this is not the version that was asked for. Null when it is. */
  deviation: z.string().nullable(),
});
/** A runtime that a repository's commands ran with. */
export type UsedRuntime = z.infer<typeof usedRuntimeSchema>;
