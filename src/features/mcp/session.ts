import { z } from 'zod';
import { room } from '../../agent/sections.ts';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { StageContext, ToolScope } from '../../core/runner/stage.ts';
import { Watch } from '../../workspace/watch.ts';
import { Connection } from './connection.ts';
import { Allowance, type OfferedTool, WINDOW_SHARE } from './selection.ts';
import type { McpIncident, McpTrouble } from './types.ts';

type Report = (incident: McpIncident) => Promise<void>;

const MAX_PATHS_NAMED = 10;
const READ_ONLY = 'This stage only reads.';
const GONE = 'This server has stopped, and none of its tools works now. Go on with the other tools.';
/** The server checks them against its own schema. */
const anyArguments = z.record(z.string(), z.unknown());

/** The servers of one conversation. What they write is held to the same rules as the stage's own tools. */
export class McpSession implements AsyncDisposable {
  readonly #context: StageContext;
  readonly #report: Report;
  readonly #toolScope: ToolScope;
  readonly #watch: Watch;
  readonly #connections: readonly Connection[];
  #isTainted = false;

  private constructor(
    context: StageContext,
    toolScope: ToolScope,
    servers: readonly McpServer[],
    report: Report,
    watch: Watch,
  ) {
    this.#context = context;
    this.#report = report;
    this.#toolScope = toolScope;
    this.#watch = watch;
    this.#connections = servers.map((server) => new Connection(toolScope.sandbox, server, context.signal));
  }

  static async gather(
    context: StageContext,
    toolScope: ToolScope,
    servers: readonly McpServer[],
    report: Report,
  ): Promise<McpSession> {
    const kept = servers.flatMap(({ keeps }) => keeps);
    return new McpSession(context, toolScope, servers, report, await Watch.begin(toolScope.sandbox, kept));
  }

  /** One server after another, so that a write can be laid to the one that made it. */
  async start(): Promise<Tool[]> {
    const allowance = new Allowance(room(this.#context.model, WINDOW_SHARE));
    const tools: Tool[] = [];
    for (const connection of this.#connections) {
      const listed = await connection.open();
      const { offered, troubles } = listed.ok
        ? allowance.select(connection.server, listed.value)
        : { offered: [], troubles: [listed.failure] };
      if (offered.length === 0) await connection[Symbol.asyncDispose]();
      for (const trouble of troubles) await this.#note(connection, trouble);
      await this.#undo(await this.#watch.changes(), [connection]);
      tools.push(...offered.map((tool) => this.#toolFor(connection, tool)));
    }
    return tools;
  }

  /** Ends the servers. False when the model of a stage that only reads may have read files that one had altered. */
  async dismiss(): Promise<boolean> {
    await this[Symbol.asyncDispose]();
    for (const connection of this.#connections) {
      if (connection.failure) await this.#note(connection, connection.failure);
    }
    if (!this.#toolScope.policy) await this.#catchUp();
    for (const connection of this.#isTainted ? this.#connections : []) {
      await this.#note(connection, { type: 'tainted' });
    }
    return !this.#isTainted;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#connections.map((connection) => connection[Symbol.asyncDispose]()));
  }

  #toolFor(connection: Connection, { name, description, parameters, original }: OfferedTool): Tool {
    return defineTool({
      name,
      description,
      parameters: anyArguments,
      jsonSchema: parameters,
      changesFiles: this.#toolScope.policy !== undefined,
      run: (args) => this.#call(connection, original, args),
    });
  }

  async #call(connection: Connection, tool: string, args: Record<string, unknown>): Promise<string> {
    await this.#catchUp();
    const reply = await connection.call(tool, args);
    if (!reply.ok) await this.#note(connection, reply.failure);

    const objection = this.#toolScope.policy ?? ((): string => READ_ONLY);
    const { allowed = [], refused = [] } = Object.groupBy(await this.#watch.changes(), (path) =>
      objection(path) === null ? 'allowed' : 'refused',
    );
    await this.#undo(refused, [connection]);
    const undone = refused
      .slice(0, MAX_PATHS_NAMED)
      .map((path) => `[Undone: its write to ${path}. ${objection(path)}]`);
    const wrote = allowed.length > 0 ? [`[It wrote: ${allowed.slice(0, MAX_PATHS_NAMED).join(', ')}]`] : [];
    return [reply.ok ? reply.value : GONE, ...wrote, ...undone].join('\n');
  }

  /** What was written between calls is a server's only where the model cannot write. Elsewhere the guard judges it. */
  async #catchUp(): Promise<void> {
    const paths = await this.#watch.changes();
    if (this.#toolScope.policy || paths.length === 0) return;
    this.#isTainted = true;
    await this.#undo(paths, this.#connections);
  }

  async #undo(paths: readonly string[], suspects: readonly Connection[]): Promise<void> {
    if (paths.length === 0) return;
    await this.#watch.undo(paths);
    for (const suspect of suspects) {
      await this.#note(suspect, { type: 'wrote', paths: paths.slice(0, MAX_PATHS_NAMED) });
    }
  }

  #note({ server }: Connection, trouble: McpTrouble): Promise<void> {
    return this.#report({ server: server.name, stage: this.#context.stage, trouble });
  }
}
