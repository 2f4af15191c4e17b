import { createHash } from 'node:crypto';
import { z } from 'zod';
import { isShallow } from '../../agent/model/json.ts';
import type { ToolDefinition } from '../../agent/model/types.ts';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { McpProblem } from './incidents.ts';
import { sanitizeText } from './sanitize.ts';

/** How much of a model's window the definitions of all servers' tools may take. */
export const WINDOW_SHARE = 0.15;
/** Every endpoint takes a name of this length in letters, digits, `_` and `-`. */
const MAX_NAME_LENGTH = 64;
const MAX_LISTED_NAME_LENGTH = 128;
const HASH_DIGITS = 8;
const MAX_TOOLS = 40;
const MAX_DESCRIPTION_LENGTH = 1024;
/** One description's share of the budget, so that a small window holds several tools and not one long description. */
const DESCRIPTION_SHARE = 1 / 12;
const MAX_SCHEMA_LENGTH = 8000;
const MAX_SCHEMA_DEPTH = 16;
const MAX_WITHHELD_NAMES = 50;

export const listedToolSchema = z.object({
  name: z.string().transform((name) => sanitizeText(name.slice(0, MAX_LISTED_NAME_LENGTH))),
  description: z.string().nullish(),
  inputSchema: z.unknown(),
});
export type ListedTool = z.infer<typeof listedToolSchema>;

/** Drops other top-level keywords, such as `anyOf`, which endpoints refuse. The server still enforces them. */
const parametersSchema = z.object({
  type: z.literal('object').default('object'),
  properties: z.record(z.string(), z.unknown()).default({}),
  required: z.array(z.string()).optional(),
  $defs: z.unknown().optional(),
  definitions: z.unknown().optional(),
});

export interface OfferedTool extends ToolDefinition {
  /** What the server calls it. */
  readonly original: string;
}

export interface Selection {
  readonly offered: readonly OfferedTool[];
  readonly problems: readonly McpProblem[];
}

/** Limits the number and total size of the tools of all servers in one conversation, first come first served. */
export class ToolBudget {
  readonly #descriptionLength: number;
  #characters: number;
  #tools = MAX_TOOLS;

  /** `characters` is the limit on all definitions together. */
  constructor(characters: number) {
    this.#characters = characters;
    this.#descriptionLength = Math.min(MAX_DESCRIPTION_LENGTH, Math.floor(characters * DESCRIPTION_SHARE));
  }

  select(server: Pick<McpServer, 'name' | 'tools'>, listed: readonly ListedTool[]): Selection {
    const byName = new Map(listed.map((tool) => [tool.name, tool]));
    const offered: OfferedTool[] = [];
    const withheld = new Map<'unknown' | 'schema' | 'room', string[]>();
    for (const name of new Set(server.tools ?? byName.keys())) {
      const tool = byName.get(name);
      const admitted = tool ? this.#admit(server.name, tool) : 'unknown';
      if (typeof admitted === 'object') offered.push(admitted);
      else withheld.set(admitted, [...(withheld.get(admitted) ?? []), name].slice(0, MAX_WITHHELD_NAMES));
    }
    if (listed.length === 0) return { offered, problems: [{ type: 'toolless' }] };
    return { offered, problems: [...withheld].map(([why, tools]) => ({ type: 'withheld', why, tools })) };
  }

  #admit(server: string, { name, description, inputSchema }: ListedTool): OfferedTool | 'schema' | 'room' {
    const parameters = isShallow(inputSchema, MAX_SCHEMA_DEPTH) && parametersSchema.safeParse(inputSchema).data;
    if (!parameters || JSON.stringify(parameters).length > MAX_SCHEMA_LENGTH) return 'schema';
    const definition = {
      name: toolName(server, name),
      description: sanitizeText((description?.trim() || name).slice(0, this.#descriptionLength)),
      parameters,
    };
    const { length } = JSON.stringify(definition);
    if (this.#tools === 0 || length > this.#characters) return 'room';
    this.#tools--;
    this.#characters -= length;
    return { ...definition, original: name };
  }
}

/** None of Redgreen's own tools starts with `mcp_`. A name that had to be altered is kept distinct by a hash. */
export function toolName(server: string, tool: string): string {
  const fullName = `mcp_${server}_${tool}`;
  const safeName = fullName.replaceAll(/[^\w-]/g, '_').slice(0, MAX_NAME_LENGTH);
  if (safeName === fullName) return fullName;
  const hash = createHash('sha256').update(tool).digest('hex').slice(0, HASH_DIGITS);
  return `${safeName.slice(0, MAX_NAME_LENGTH - HASH_DIGITS - 1)}_${hash}`;
}
