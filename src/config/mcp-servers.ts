import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { stageSchema } from '../core/task/routes.ts';

/** The stages in which a model works on a checkout. */
const mcpStageSchema = stageSchema.extract([
  ...(['research', 'plan', 'reproduce', 'debug', 'search', 'code', 'refactor'] as const),
  ...(['reviewer', 'tester', 'security', 'arbiter', 'answer'] as const),
]);

/** A program of the operator's that speaks the Model Context Protocol on its standard input and output. */
export interface McpServer {
  /** It contains no underscore, so that two servers' tools cannot get the same name. */
  readonly name: string;
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The host's programs and folders that are mounted for it. */
  readonly provided: readonly string[];
  readonly stages: readonly string[];
  /** The tools to offer, the most wanted first. Null means all. */
  readonly tools: readonly string[] | null;
  /** Files and folders in the checkout where it stores its own data. */
  readonly keeps: readonly string[];
  /** Whether the operator vouches that its results hold no text by someone without write access. */
  readonly isTrusted: boolean;
  /** The time limit of its start, and of each call. */
  readonly timeoutMs: number;
}

const MAX_SERVERS = 8;
const MAX_SECONDS = 1800;

const word = z.string().trim().min(1).max(1024);
/** Converts numbers and booleans to text, because YAML reads the `80` of `--port, 80` as a number. */
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const program = word
  .refine(
    (name) => isAbsolute(name) || !/[\s/]/.test(name),
    "must be a program's name or an absolute path, with the arguments under `args`",
  )
  .refine((name) => !/\$[{A-Za-z_]/.test(name), 'contains a variable, which is not expanded; write the path out');
const dataPath = word
  .transform((path) => path.replace(/^\.\//, ''))
  .refine(
    (path) => /^[\w.][\w./ -]*$/.test(path) && !path.split('/').some((part) => part === '.' || part === '..'),
    'must be a plain path inside the checkout, such as .serena',
  );

const serverSchema = z.strictObject({
  command: program.describe('A program on the `PATH`, or an absolute path'),
  args: z.array(scalar).default([]).describe('Its arguments. Nothing is expanded'),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name"), scalar)
    .default({})
    .describe("Its variables. The repository's code can read them, so add no secret"),
  paths: z.array(program).default([]).describe('More programs and folders to mount read-only'),
  stages: z.array(mcpStageSchema).min(1).describe('The stages that get its tools'),
  tools: z.array(word).min(1).optional().describe('If set, only these tools, the most wanted first'),
  keeps: z.array(dataPath).default([]).describe('Its own data paths in the checkout, which never join a change'),
  trusted: z.boolean().default(false).describe("It returns no outsider's text, so using it needs no push approval"),
  seconds: z.number().positive().max(MAX_SECONDS).default(60).describe('The time limit of its start and of each call'),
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
  return Object.entries(servers).map(([name, server]) => ({
    name,
    argv: [server.command, ...server.args],
    env: server.env,
    provided: [server.command, ...server.paths],
    stages: server.stages,
    tools: server.tools ?? null,
    keeps: server.keeps,
    isTrusted: server.trusted,
    timeoutMs: server.seconds * 1000,
  }));
}
