import { hash } from 'node:crypto';
import type { BudgetHook, Message, Model, ModelReply, ModelRequest } from '../../agent/model/types.ts';
import type { Command, CommandResult, Sandbox, SandboxProvider } from '../../sandbox/types.ts';
import type { TranscriptEntry, TranscriptMessage } from '../task/transcript.ts';

type Note = (entry: TranscriptEntry) => void;

/** The same model, with what it is asked and what it answers noted. Each request repeats its history, which is noted once. */
export function recordedModel(model: Model, note: Note, onReply: (reply: ModelReply) => void): Model {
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
      const messages = request.messages.map(plain).filter(isNew);
      note({ type: 'prompt', model: model.name, messages, tools: request.tools.map(({ name }) => name) });
      const began = performance.now();
      const reply = await model.complete(request);
      if (reply.ok) isNew(plain(reply.turn), request.messages.length);
      answered(reply, Math.round(performance.now() - began));
      return reply;
    },
  };
}

function plain(message: Message): TranscriptMessage {
  const { role, text } = message;
  if (role === 'assistant') return { role, text, calls: [...message.calls] };
  if (role === 'tool') return { role, text, callId: message.callId };
  return { role, text, images: message.images?.length ?? 0 };
}

/** The same sandbox, with each command noted that has a line to show for it. */
export function recordedSandboxes(sandboxes: SandboxProvider, note: Note): SandboxProvider {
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
