import { z } from 'zod';
import { charBudget } from '../../agent/sections.ts';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { StageContext, ToolScope } from '../../core/runner/stage.ts';
import { Watch } from '../../workspace/watch.ts';
import { Connection } from './connection.ts';
import type { McpIncident, McpProblem } from './incidents.ts';
import { type OfferedTool, ToolBudget, WINDOW_SHARE } from './selection.ts';

type ReportIncident = (incident: McpIncident) => Promise<void>;

const MAX_PATHS_NAMED = 10;
const READ_ONLY = 'This stage only reads.';
const SERVER_STOPPED = 'This server has stopped, and none of its tools works now. Go on with the other tools.';
/** Any arguments are accepted here, since the server checks them against its own schema. */
const anyArguments = z.record(z.string(), z.unknown());

/** The servers of one conversation. Their writes follow the same rules as the stage's own tools. */
export class McpSession implements AsyncDisposable {
  readonly #context: StageContext;
  readonly #report: ReportIncident;
  readonly #toolScope: ToolScope;
  readonly #watch: Watch;
  readonly #connections: readonly Connection[];
  #isTainted = false;

  private constructor(
    context: StageContext,
    toolScope: ToolScope,
    servers: readonly McpServer[],
    report: ReportIncident,
    watch: Watch,
  ) {
    this.#context = context;
    this.#report = report;
    this.#toolScope = toolScope;
    this.#watch = watch;
    this.#connections = servers.map((server) => new Connection(toolScope.sandbox, server, context.signal));
  }

  static async create(
    context: StageContext,
    toolScope: ToolScope,
    servers: readonly McpServer[],
    report: ReportIncident,
  ): Promise<McpSession> {
    const keptPaths = servers.flatMap(({ keeps }) => keeps);
    return new McpSession(context, toolScope, servers, report, await Watch.begin(toolScope.sandbox, keptPaths));
  }

  /** Starts the servers one at a time, so that each write can be attributed to its server. */
  async start(): Promise<Tool[]> {
    const budget = new ToolBudget(charBudget(this.#context.model, WINDOW_SHARE));
    const tools: Tool[] = [];
    for (const connection of this.#connections) {
      const listed = await connection.open();
      const { offered, problems } = listed.ok
        ? budget.select(connection.server, listed.value)
        : { offered: [], problems: [listed.failure] };
      if (offered.length === 0) await connection[Symbol.asyncDispose]();
      for (const problem of problems) await this.#record(connection, problem);
      await this.#undo(await this.#watch.changes(), [connection]);
      tools.push(...offered.map((tool) => this.#toolFor(connection, tool)));
    }
    return tools;
  }

  /** Stops the servers. Returns false when a read-only stage's model may have read files that one had altered. */
  async stop(): Promise<boolean> {
    await this[Symbol.asyncDispose]();
    for (const connection of this.#connections) {
      if (connection.failure) await this.#record(connection, connection.failure);
    }
    if (!this.#toolScope.policy) await this.#checkWritesBetweenCalls();
    for (const connection of this.#isTainted ? this.#connections : []) {
      await this.#record(connection, { type: 'tainted' });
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
    await this.#checkWritesBetweenCalls();
    // This precedes the call, because a server can also pass text on in the files that it writes.
    if (!connection.server.isTrusted) await this.#context.noteOutsiderText();
    const reply = await connection.call(tool, args);
    if (!reply.ok) await this.#record(connection, reply.failure);

    const policy = this.#toolScope.policy ?? ((): string => READ_ONLY);
    const { allowed = [], refused = [] } = Object.groupBy(await this.#watch.changes(), (path) =>
      policy(path) === null ? 'allowed' : 'refused',
    );
    await this.#undo(refused, [connection]);
    const undone = refused.slice(0, MAX_PATHS_NAMED).map((path) => `[Undone: its write to ${path}. ${policy(path)}]`);
    const wrote = allowed.length > 0 ? [`[It wrote: ${allowed.slice(0, MAX_PATHS_NAMED).join(', ')}]`] : [];
    return [reply.ok ? reply.value : SERVER_STOPPED, ...wrote, ...undone].join('\n');
  }

  /** In a read-only stage, a write between calls must be a server's, and is undone. Elsewhere the guard checks it. */
  async #checkWritesBetweenCalls(): Promise<void> {
    const paths = await this.#watch.changes();
    if (this.#toolScope.policy || paths.length === 0) return;
    this.#isTainted = true;
    await this.#undo(paths, this.#connections);
  }

  async #undo(paths: readonly string[], suspects: readonly Connection[]): Promise<void> {
    if (paths.length === 0) return;
    await this.#watch.undo(paths);
    for (const suspect of suspects) {
      await this.#record(suspect, { type: 'wrote', paths: paths.slice(0, MAX_PATHS_NAMED) });
    }
  }

  #record({ server }: Connection, problem: McpProblem): Promise<void> {
    return this.#report({ server: server.name, stage: this.#context.stage, trouble: problem });
  }
}
