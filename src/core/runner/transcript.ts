import { hash } from 'node:crypto';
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

/** Writes one task's transcript behind the work, in order. An entry that cannot be stored never costs a stage. */
export class TranscriptWriter {
  readonly #taskId: string;
  readonly #parts: RunnerDeps;
  readonly #signal: AbortSignal;
  readonly #unwritten: NewEntry[] = [];
  #writing: Promise<void> = Promise.resolve();

  constructor(taskId: string, parts: RunnerDeps, signal: AbortSignal) {
    this.#taskId = taskId;
    this.#parts = parts;
    this.#signal = signal;
  }

  note(stage: string, entry: TranscriptEntry): void {
    if (!this.#parts.keepsTranscripts) return;
    this.#unwritten.push({ stage, at: new Date(), entry: this.#masked(entry) });
    this.#writing = this.#writing.then(() => this.#write());
  }

  /** Settles once all that was noted is stored or given up. */
  idle(): Promise<void> {
    return this.#writing;
  }

  async #write(): Promise<void> {
    const { store, log } = this.#parts;
    const batch = this.#unwritten.splice(0, MAX_BATCH);
    if (batch.length === 0) return;
    await retryWhileDbDown(this.#signal, () => store.transcripts.add(this.#taskId, batch)).catch((error: unknown) =>
      log.warn({ err: error, task: this.#taskId }, 'Part of a transcript was not stored'),
    );
  }

  #masked(entry: TranscriptEntry): TranscriptEntry {
    const mask = (_: string, value: unknown): unknown =>
      typeof value === 'string'
        ? clip(redact(value, this.#parts.secrets), MAX_TEXT_CHARS, 'It was too long to keep.')
        : value;
    return JSON.parse(JSON.stringify(entry, mask));
  }
}

type Recorder = (entry: TranscriptEntry) => void;

/** The same model, with what it is asked and what it answers noted. Each request repeats its history, which is noted once. */
export function recordedModel(model: Model, note: Recorder, onReply: (reply: ModelReply) => void): Model {
  const noted = new Set<string>();
  const isNew = (message: TranscriptMessage, position: number): boolean => {
    const key = `${position} ${hash('sha1', JSON.stringify(message))}`;
    return noted.size < noted.add(key).size;
  };
  const answered = (reply: ModelReply, milliseconds: number): void => {
    onReply(reply);
    if (!reply.ok) note({ type: 'fault', model: model.name, message: reply.fault.message });
    else {
      const { text, calls } = reply.turn;
      note({ type: 'reply', model: model.name, text, calls: [...calls], usage: reply.usage, milliseconds });
    }
  };
  // Of another agent's calls through the gateway, only the cost is known.
  const hook: BudgetHook = { admit: async () => null, settle: async (reply) => answered(reply, 0) };
  return {
    name: model.name,
    mode: model.mode,
    contextWindow: () => model.contextWindow(),
    openGateway: (hooks) => model.openGateway?.([hook, ...hooks]),
    complete: async (request: ModelRequest): Promise<ModelReply> => {
      const messages = request.messages.map(toTranscriptMessage).filter(isNew);
      note({ type: 'prompt', model: model.name, messages, tools: request.tools.map(({ name }) => name) });
      const began = performance.now();
      const reply = await model.complete(request);
      if (reply.ok) isNew(toTranscriptMessage(reply.turn), request.messages.length);
      answered(reply, Math.round(performance.now() - began));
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

/** The same sandbox, with each command noted that has a line to show for it. */
export function recordedSandboxes(sandboxes: SandboxProvider, note: Recorder): SandboxProvider {
  const watched = (sandbox: Sandbox): Sandbox => ({
    ...sandbox,
    run: async (command: Command): Promise<CommandResult> => {
      const began = performance.now();
      const result = await sandbox.run(command);
      const { exitCode, stdout, stderr } = result;
      const milliseconds = Math.round(performance.now() - began);
      if (command.line)
        note({ type: 'command', line: command.line, exitCode, output: `${stdout}${stderr}`, milliseconds });
      return result;
    },
  });
  return {
    ...sandboxes,
    open: async (signal, image) => watched(await sandboxes.open(signal, image)),
    restore: async (key, signal, image) => {
      const sandbox = await sandboxes.restore(key, signal, image);
      return sandbox && watched(sandbox);
    },
  };
}
