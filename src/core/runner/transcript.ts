import { hash } from 'node:crypto';
import pLimit from 'p-limit';
import { clip } from '../../agent/clip.ts';
import type { BudgetHook, Message, Model, ModelReply, ModelRequest } from '../../agent/model/types.ts';
import { redact } from '../../lib/redact.ts';
import type { Command, CommandResult, Sandbox, SandboxProvider } from '../../sandbox/types.ts';
import { retryWhileDbDown } from '../../store/outage.ts';
import type { NewEntry } from '../../store/transcripts.ts';
import type { TranscriptEntry, TranscriptMessage } from '../task/transcript.ts';
import type { RunnerDeps } from './deps.ts';

const MAX_TEXT_CHARS = 200_000;
const MAX_BATCH = 100;

/** Writes one task's transcript in the background, in order. A failed write never fails a stage. */
export class TranscriptWriter {
  readonly #taskId: string;
  readonly #deps: RunnerDeps;
  readonly #signal: AbortSignal;
  readonly #unwritten: NewEntry[] = [];
  readonly #oneAtATime = pLimit(1);

  constructor(taskId: string, deps: RunnerDeps, signal: AbortSignal) {
    this.#taskId = taskId;
    this.#deps = deps;
    this.#signal = signal;
  }

  note(stage: string, entry: TranscriptEntry): void {
    if (!this.#deps.keepsTranscripts) return;
    this.#unwritten.push({ stage, at: new Date(), entry: this.#masked(entry) });
    void this.#oneAtATime(() => this.#write());
  }

  /** Resolves once every entry has been stored or dropped. */
  idle(): Promise<void> {
    return this.#oneAtATime(() => {});
  }

  async #write(): Promise<void> {
    const { store, log } = this.#deps;
    const batch = this.#unwritten.splice(0, MAX_BATCH);
    if (batch.length === 0) return;
    await retryWhileDbDown(this.#signal, () => store.transcripts.add(this.#taskId, batch)).catch((error: unknown) =>
      log.warn({ err: error, task: this.#taskId }, 'Part of a transcript was not stored'),
    );
  }

  #masked(entry: TranscriptEntry): TranscriptEntry {
    const mask = (_: string, value: unknown): unknown =>
      typeof value === 'string'
        ? clip(redact(value, this.#deps.secrets), MAX_TEXT_CHARS, 'It was too long to keep.')
        : value;
    return JSON.parse(JSON.stringify(entry, mask));
  }
}

type Recorder = (entry: TranscriptEntry) => void;

/** Wraps a model to record its prompts and replies. Each request repeats its history, which is recorded only once. */
export function recordedModel(model: Model, note: Recorder, onReply: (reply: ModelReply) => void): Model {
  const recordedKeys = new Set<string>();
  const markIfNew = (message: TranscriptMessage, position: number): boolean => {
    const key = `${position} ${hash('sha1', JSON.stringify(message))}`;
    return recordedKeys.size < recordedKeys.add(key).size;
  };
  const recordReply = (reply: ModelReply, milliseconds: number): void => {
    onReply(reply);
    if (!reply.ok) note({ type: 'fault', model: model.name, message: reply.error.message });
    else {
      const { text, calls } = reply.turn;
      note({ type: 'reply', model: model.name, text, calls: [...calls], usage: reply.usage, milliseconds });
    }
  };
  // For an external agent's calls through the gateway, only the model's text and the cost are known.
  const hook: BudgetHook = { admit: async () => null, settle: async (reply) => recordReply(reply, 0) };
  return {
    name: model.name,
    mode: model.mode,
    contextWindow: () => model.contextWindow(),
    openGateway: (hooks) => model.openGateway?.([hook, ...hooks]),
    complete: async (request: ModelRequest): Promise<ModelReply> => {
      const messages = request.messages.map(toTranscriptMessage).filter(markIfNew);
      note({ type: 'prompt', model: model.name, messages, tools: request.tools.map(({ name }) => name) });
      const startedAt = performance.now();
      const reply = await model.complete(request);
      // Mark the reply as recorded, because the next request repeats it in its history.
      if (reply.ok) markIfNew(toTranscriptMessage(reply.turn), request.messages.length);
      recordReply(reply, Math.round(performance.now() - startedAt));
      return reply;
    },
  };
}

function toTranscriptMessage(message: Message): TranscriptMessage {
  const { role, text } = message;
  if (role === 'assistant') return { role, text, calls: [...message.calls] };
  if (role === 'tool') return { role, text, callId: message.callId };
  return { role, text, images: message.images?.length ?? 0 };
}

/** Wraps a sandbox provider to record each command that has a `line` to display. */
export function recordedSandboxes(sandboxes: SandboxProvider, note: Recorder): SandboxProvider {
  const recorded = (sandbox: Sandbox): Sandbox => ({
    ...sandbox,
    run: async (command: Command): Promise<CommandResult> => {
      const startedAt = performance.now();
      const result = await sandbox.run(command);
      const { exitCode, stdout, stderr } = result;
      const milliseconds = Math.round(performance.now() - startedAt);
      if (command.line)
        note({ type: 'command', line: command.line, exitCode, output: `${stdout}${stderr}`, milliseconds });
      return result;
    },
  });
  return {
    ...sandboxes,
    open: async (...args) => recorded(await sandboxes.open(...args)),
    restore: async (...args) => {
      const sandbox = await sandboxes.restore(...args);
      return sandbox && recorded(sandbox);
    },
  };
}
