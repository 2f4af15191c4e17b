// Tries a model through the code that tasks use, and counts what that spends.
import { randomInt, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { converse } from '../agent/converse.ts';
import { complete } from '../agent/model/complete.ts';
import { DEFAULT_RETRY_POLICY } from '../agent/model/models.ts';
import { LearnedQuirks } from '../agent/model/quirks.ts';
import type { Model, ModelError, ModelReply, ModelRequest, Usage } from '../agent/model/types.ts';
import { defineTool } from '../agent/tool.ts';
import type { ModelSpec } from '../config/models.ts';
import type { ToolCalls } from '../config/models-file.ts';
import { filler, findWindow, type WindowProbe } from './model-window.ts';

const REPLY_TIMEOUT_MS = 5 * 60_000;
const FULL_WINDOW_TIMEOUT_MS = 60 * 60_000;
/** Two turns are needed, and one more allows for a slip. */
const MAX_TURNS = 3;
/** Providers cache no prompt under 1,024 tokens, and for some Claude and Gemini models none under 4,096. */
const CACHED_PREFIX_TOKENS = { usual: 1_200, long: 4_200 };
const NEEDS_LONG_PREFIX = /claude|gemini/i;
const MAX_PREFIX_SHARE_OF_WINDOW = 0.3;
const SAMPLE_TEMPERATURE = 0.2;
const SAMPLE_REQUEST = 'Fix this function, and give it in a code fence.\n\nfunction add(a, b) {\n  return a - b;\n}';

export interface ProbeOptions {
  readonly signal: AbortSignal;
  /** Whether to send a prompt that nearly fills the window, whatever that costs. */
  readonly fullWindow?: boolean | undefined;
  /** Is told what each request is for, before it is sent. */
  readonly onProgress: (activity: string) => void;
}

export interface ModelProbe {
  /** The replies of the conversation, in order. Only the last can be a failure that was not overcome. */
  readonly turns: readonly ModelReply[];
  /** Whether the model made a valid call, and whether it then submitted what it was told in answer. */
  readonly progress: 'no-call' | 'called' | 'submitted';
  /** What ended the conversation at the endpoint, if anything did. */
  readonly error: ModelError | null;
  readonly through: ToolCalls;
  /** Null unless the model is guided. */
  readonly sample: 'fixed' | 'not-fixed' | ModelError | null;
  /** Null when the model never answered, and its refusal said nothing of the window. */
  readonly window: WindowProbe | null;
  /** One entry for each call that was billed. */
  readonly usages: readonly Usage[];
}

export async function probeModel(spec: ModelSpec, options: ProbeOptions): Promise<ModelProbe> {
  const { signal } = options;
  const headers = { 'x-agent-stage': 'doctor', 'x-agent-task': `doctor-${randomUUID()}` };
  const target = { ...DEFAULT_RETRY_POLICY, model: spec, learned: new LearnedQuirks(spec), headers };
  const replies: ModelReply[] = [];
  const ask = async (activity: string, request: ModelRequest): Promise<ModelReply> => {
    options.onProgress(`Trying ${spec.name}: ${activity}`);
    const reply = await withinTime(spec.name, options, (limited) => complete(target, { ...request, signal: limited }));
    replies.push(reply);
    return reply;
  };

  const { progress, error } = await tryConversation(spec, signal, {
    name: spec.name,
    contextWindow: () => target.learned.window,
    complete: (request) => ask(request.messages.length > 2 ? 'another turn' : 'a tool call', request),
  });
  const turns = [...replies];
  const hasAnswered = turns.some(({ ok }) => ok);
  const sample = hasAnswered && spec.mode === 'guided' ? await trySample(ask, signal) : null;
  const window = await findWindow({ target, turns, ask, ...options });
  const usages = replies.flatMap(({ usage }) => usage ?? []);
  return { turns, progress, error, through: target.learned.toolCalls, sample, window, usages };
}

/** Turns a time-out into a failed reply, so that what was found before it is still reported. */
export async function withinTime(
  name: string,
  { signal, fullWindow }: Pick<ProbeOptions, 'signal' | 'fullWindow'>,
  ask: (signal: AbortSignal) => Promise<ModelReply>,
): Promise<ModelReply> {
  const limitMs = fullWindow ? FULL_WINDOW_TIMEOUT_MS : REPLY_TIMEOUT_MS;
  const timeout = AbortSignal.timeout(limitMs);
  try {
    return await ask(AbortSignal.any([signal, timeout]));
  } catch (error) {
    if (error !== timeout.reason) throw error;
    const message = `${name} did not finish answering within ${limitMs / 60_000} minutes.`;
    return { ok: false, error: { type: 'unavailable', message } };
  }
}

/**
 * The model learns a number only from the answer to its first call, so it can submit that number only in a later turn.
 * A guided model has no tool but `submit`, as in its tasks, and learns the number from the refusal of its first result.
 */
async function tryConversation(
  { id, mode, contextWindow }: ModelSpec,
  signal: AbortSignal,
  model: Model,
): Promise<Pick<ModelProbe, 'progress' | 'error'>> {
  const number = randomInt(100, 1000);
  const answer = `The number is ${number}. Call \`submit\` with it.`;
  const lookUp = defineTool({
    name: 'look_up',
    description: 'Looks up the value of a name.',
    parameters: z.object({ name: z.string() }),
    run: async () => answer,
  });
  const prefixTokens = CACHED_PREFIX_TOKENS[NEEDS_LONG_PREFIX.test(id) ? 'long' : 'usual'];
  const prefix = filler(Math.min(prefixTokens, contextWindow * MAX_PREFIX_SHARE_OF_WINDOW));
  let hasCalled = false;

  const result = await converse({
    model,
    instructions: `${prefix}\n\nThis is a check of the connection. Answer only with tool calls, one at a time.`,
    task:
      mode === 'guided' ? 'Call `submit` with the number 1.' : 'Call `look_up` for "number", then submit its value.',
    tools: mode === 'guided' ? [] : [lookUp],
    result: z.object({ number: z.int() }),
    review: async (submitted) => (submitted.number === number ? null : answer),
    onStep: (step) => {
      hasCalled ||= step.result === answer;
    },
    maxTurns: MAX_TURNS,
    signal,
  });
  if (result.status === 'submitted') return { progress: 'submitted', error: null };
  return { progress: hasCalled ? 'called' : 'no-call', error: result.error };
}

/** Guided mode asks for code in one request with a temperature and no tools. */
async function trySample(
  ask: (activity: string, request: ModelRequest) => Promise<ModelReply>,
  signal: AbortSignal,
): Promise<ModelProbe['sample']> {
  const messages = [{ role: 'user', text: SAMPLE_REQUEST }] as const;
  const reply = await ask('a small fix', { messages, tools: [], temperature: SAMPLE_TEMPERATURE, signal });
  if (!reply.ok) return reply.error;
  return /return \(?(a ?\+ ?b|b ?\+ ?a)/.test(reply.turn.text) ? 'fixed' : 'not-fixed';
}
