import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { type McpServer, mcpStageSchema } from '../features/mcp/types.ts';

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
