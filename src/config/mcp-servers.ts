import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { stageSchema } from '../core/task/routes.ts';

/** The stages in which a model works on a checkout. */
export const mcpStageSchema = stageSchema.extract([
  ...(['research', 'plan', 'reproduce', 'debug', 'search', 'code', 'refactor'] as const),
  ...(['reviewer', 'tester', 'security', 'arbiter', 'answer'] as const),
]);

/** A program of the operator's that speaks the Model Context Protocol on its standard input and output. */
export interface McpServer {
  /** Holds no underscore, so that two servers' tools cannot come by one name. */
  readonly name: string;
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The programs and folders of the operator's that it may see. */
  readonly provided: readonly string[];
  readonly stages: readonly string[];
  /** The tools to offer, the most wanted first. Null is all. */
  readonly tools: readonly string[] | null;
  /** Files and folders in the checkout where it keeps data of its own. */
  readonly keeps: readonly string[];
  /** For its start, and for each call. */
  readonly timeoutMs: number;
}

const MAX_SERVERS = 8;
const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 1800;

const word = z.string().trim().min(1).max(1024);
/** YAML reads `--port, 80` as a word and a number. */
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const program = word
  .refine(
    (name) => isAbsolute(name) || !/[\s/]/.test(name),
    "must be a program's name or an absolute path, with the arguments under `args`",
  )
  .refine((name) => !/\$[{A-Za-z_]/.test(name), 'holds a variable, which is not expanded; write the path out');
const kept = word
  .transform((path) => path.replace(/^\.\//, ''))
  .refine(
    (path) => /^[\w.][\w./ -]*$/.test(path) && !path.split('/').some((part) => part === '.' || part === '..'),
    'must be a plain path inside the checkout, such as .serena',
  );

const serverSchema = z.strictObject({
  command: program,
  args: z.array(scalar).default([]),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name"), scalar).default({}),
  paths: z.array(program).default([]),
  stages: z.array(mcpStageSchema).min(1),
  tools: z.array(word).min(1).optional(),
  keeps: z.array(kept).default([]),
  seconds: z.number().positive().max(MAX_SECONDS).default(DEFAULT_SECONDS),
});

export const mcpServersSchema = z.record(z.string(), serverSchema).superRefine((servers, context) => {
  const names = Object.keys(servers);
  if (names.length > MAX_SERVERS) context.addIssue(`must list at most ${MAX_SERVERS} servers`);
  for (const name of names.filter((it) => !/^[A-Za-z][A-Za-z\d-]{0,19}$/.test(it))) {
    const message = 'must be a name of at most 20 letters, digits and dashes, which starts with a letter';
    context.addIssue({ code: 'custom', path: [name], message });
  }
});

export function toMcpServers(servers: z.infer<typeof mcpServersSchema>): McpServer[] {
  return Object.entries(servers).map(([name, { command, args, env, paths, stages, tools, keeps, seconds }]) => ({
    name,
    argv: [command, ...args],
    env,
    provided: [command, ...paths],
    stages,
    tools: tools ?? null,
    keeps,
    timeoutMs: seconds * 1000,
  }));
}
