import { PassThrough } from 'node:stream';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { McpServer } from '../../config/mcp-servers.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { type CommandResult, MACHINE_PATH, type Running, type Sandbox } from '../../sandbox/types.ts';
import type { McpFailure } from './incidents.ts';
import { sanitizeText } from './sanitize.ts';

const MEGABYTE = 2 ** 20;
const MAX_MESSAGE_MEGABYTES = 4;
const MAX_TOTAL_MEGABYTES = 64;
const MAX_LOG_BYTES = 8 * 1024;
const MAX_QUOTED_LENGTH = 400;
/** The stage stops its servers. This only bounds a container whose worker was killed. */
const MAX_LIFETIME_MS = 6 * 3_600_000;
/** How long a server gets to exit by itself. Without isolation, only it can end a child that left its process group. */
const GRACE_MS = 1000;
/** A server runs on the machine's runtimes, and has the repository's only where the machine has none. */
const START_SCRIPT = `PATH=\${${MACHINE_PATH}:+$${MACHINE_PATH}:}$PATH; exec "$@"`;
/** How a shell says that it cannot find, or cannot execute, a program. */
const NOT_RUNNABLE_EXIT_CODES = [126, 127];

/** Runs a server in a sandbox, and carries its messages. The SDK's own transport would start it on the host. */
export class SandboxTransport implements Transport {
  onclose?: Transport['onclose'];
  onmessage?: Transport['onmessage'];
  /** Set before `onclose`, when the server failed. */
  failure: McpFailure | null = null;
  readonly #sandbox: Sandbox;
  readonly #server: McpServer;
  readonly #input = new PassThrough();
  readonly #output = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MEGABYTES * MEGABYTE });
  #received = 0;
  #process: Running | null = null;
  #ended: Promise<void> = Promise.resolve();

  constructor(sandbox: Sandbox, server: McpServer) {
    this.#sandbox = sandbox;
    this.#server = server;
  }

  async start(): Promise<void> {
    this.#process = await this.#sandbox.start({
      argv: ['sh', '-c', START_SCRIPT, 'sandbox', ...this.#server.argv],
      env: this.#server.env,
      provided: this.#server.provided,
      stdin: this.#input,
      onOutput: (chunk) => this.#receive(chunk),
      timeoutMs: MAX_LIFETIME_MS,
      maxOutputBytes: MAX_LOG_BYTES,
    });
    this.#ended = this.#process.ended
      .then(
        (result) => result && failureOf(result),
        (error: unknown): McpFailure => ({
          type: 'missing',
          said: error instanceof UsageError ? error.message : 'The sandbox did not start.',
        }),
      )
      .then((failure) => {
        if (!this.#input.writableEnded) this.failure ??= failure;
        this.onclose?.();
      });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#input.writable) this.#input.write(serializeMessage(message));
  }

  /** Ends the server at once. The first failure is the one that is kept. */
  fail(failure: McpFailure): void {
    this.failure ??= failure;
    this.#process?.stop();
  }

  /** Settles once the server's whole process tree is gone. */
  async close(): Promise<void> {
    this.#input.end();
    const timer = setTimeout(() => this.#process?.stop(), GRACE_MS);
    await this.#ended.finally(() => clearTimeout(timer));
  }

  #receive(chunk: Buffer): void {
    if (this.failure) return;
    this.#received += chunk.length;
    if (this.#received > MAX_TOTAL_MEGABYTES * MEGABYTE) {
      this.fail({ type: 'flooded', megabytes: MAX_TOTAL_MEGABYTES });
      return;
    }
    try {
      this.#output.append(chunk);
    } catch {
      this.fail({ type: 'flooded', megabytes: MAX_MESSAGE_MEGABYTES });
    }
    for (let message = this.#next(); message; message = this.#next()) this.onmessage?.(message);
  }

  /** Servers log to the wrong stream often enough that a line which is not a message is skipped. */
  #next(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.#output.readMessage();
      } catch {
        // The buffer has already dropped the bad line, so try the next.
      }
    }
  }
}

function failureOf({ exitCode, stderr }: CommandResult): McpFailure {
  const said = sanitizeText(stderr.toString().trim().slice(-MAX_QUOTED_LENGTH));
  return NOT_RUNNABLE_EXIT_CODES.includes(exitCode ?? 0) ? { type: 'missing', said } : { type: 'died', exitCode, said };
}
