import { Client, ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { isShallow } from '../../agent/model/json.ts';
import type { McpServer } from '../../config/mcp-servers.ts';
import type { Sandbox } from '../../sandbox/types.ts';
import type { McpFailure } from './incidents.ts';
import { sanitizeText } from './sanitize.ts';
import { type ListedTool, listedToolSchema } from './selection.ts';
import { SandboxTransport } from './transport.ts';

const CLIENT_INFO = { name: 'redgreen', version: '1' };
const MAX_PAGES = 20;
const MAX_TOOLS_LISTED = 1000;
const MAX_ERROR_LENGTH = 400;
const MAX_RESULT_DEPTH = 64;

const pageSchema = z.object({ tools: z.array(listedToolSchema), nextCursor: z.string().nullish() });

const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  uri: z.string().optional(),
  resource: z.object({ text: z.string().optional() }).optional(),
});

export const resultSchema = z.object({
  content: z.array(blockSchema).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

export type McpReply<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly failure: McpFailure };

/**
 * A connection to one sandboxed server. The server is offered no capability, so it cannot query a model or a person.
 * Requests carry our own schemas: the SDK's `callTool` would compile the server's, and run their patterns, on the host.
 */
export class Connection implements AsyncDisposable {
  readonly server: McpServer;
  readonly #sandbox: Sandbox;
  readonly #signal: AbortSignal;
  #client = new Client(CLIENT_INFO, { logger: {} });
  #transport: SandboxTransport;

  /** Methods reject only with the signal's reason. */
  constructor(sandbox: Sandbox, server: McpServer, signal: AbortSignal) {
    this.server = server;
    this.#sandbox = sandbox;
    this.#transport = new SandboxTransport(sandbox, server);
    this.#signal = signal;
  }

  /** Why the server is gone, if it is. */
  get failure(): McpFailure | null {
    return this.#transport.failure;
  }

  /** Starts the server, and returns its tools. */
  open(): Promise<McpReply<ListedTool[]>> {
    return this.#attempt(null, async () => {
      await this.#connect();
      return this.#client.getServerCapabilities()?.tools ? this.#list() : [];
    });
  }

  /** A call that the server refuses is an ordinary result, since the model can fix it. */
  call(tool: string, args: Readonly<Record<string, unknown>>): Promise<McpReply<string>> {
    const request = { method: 'tools/call', params: { name: tool, arguments: args } };
    return this.#attempt(tool, () =>
      this.#client.request(request, resultSchema, { timeout: this.server.timeoutMs }).then(resultText, (error) => {
        if (error instanceof ProtocolError) return sanitizeText(`The tool failed: ${error.message}`);
        throw error;
      }),
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#transport.close();
  }

  /**
   * A server of revision 2026-07-28 may refuse `initialize`, and is then started again for `server/discover`. That
   * request does not go first, because some older servers exit or stay silent when they get it.
   */
  async #connect(): Promise<void> {
    const options = { timeout: this.server.timeoutMs };
    try {
      await this.#client.connect(this.#transport, options);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      await this.#transport.close();
      this.#transport = new SandboxTransport(this.#sandbox, this.server);
      this.#client = new Client(CLIENT_INFO, { logger: {}, versionNegotiation: { mode: 'auto' } });
      await this.#client.connect(this.#transport, options);
    }
  }

  /** An empty cursor is valid, but some servers send one with their last page, so a repeated cursor ends the list. */
  async #list(): Promise<ListedTool[]> {
    const deadline = performance.now() + this.server.timeoutMs;
    const tools = new Map<string, ListedTool>();
    const cursors = new Set<string>();
    let params = {};
    while (cursors.size < MAX_PAGES) {
      const timeout = Math.max(1, deadline - performance.now());
      const page = await this.#client.request({ method: 'tools/list', params }, pageSchema, { timeout });
      for (const tool of page.tools) tools.set(tool.name, tool);
      if (tools.size > MAX_TOOLS_LISTED) break;
      if (typeof page.nextCursor !== 'string' || cursors.has(page.nextCursor)) return [...tools.values()];
      cursors.add(page.nextCursor);
      params = { cursor: page.nextCursor };
    }
    throw new Error(`Its list of tools goes on past ${MAX_TOOLS_LISTED} tools or ${MAX_PAGES} pages.`);
  }

  async #attempt<T>(tool: string | null, work: () => Promise<T>): Promise<McpReply<T>> {
    if (this.failure) return { ok: false, failure: this.failure };
    try {
      return { ok: true, value: await work() };
    } catch (error) {
      this.#signal.throwIfAborted();
      const failure = this.failure ?? this.#explain(error, tool);
      this.#transport.fail(failure);
      await this.#transport.close();
      return { ok: false, failure };
    }
  }

  #explain(error: unknown, tool: string | null): McpFailure {
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return { type: 'hung', tool, seconds: this.server.timeoutMs / 1000 };
    }
    const said = error instanceof Error ? error.message : String(error);
    return { type: 'garbled', said: sanitizeText(said.slice(0, MAX_ERROR_LENGTH)) };
  }
}

/** Converts a tool's result to text. Links are not followed, and what is not text is only named. */
export function resultText({ content, structuredContent, isError }: z.infer<typeof resultSchema>): string {
  const blocks = (content ?? []).map(
    ({ type, text, uri, resource }) => text ?? resource?.text ?? uri ?? `[${type} left out]`,
  );
  const text = blocks.length > 0 ? blocks.join('\n') : structuredText(structuredContent);
  return sanitizeText(`${isError ? 'The tool failed: ' : ''}${text}`);
}

function structuredText(value: unknown): string {
  return isShallow(value, MAX_RESULT_DEPTH) ? (JSON.stringify(value) ?? '') : '[Data nested too deeply to show]';
}
