// A Chat Completions endpoint on loopback that passes each request on to the model, and keeps both sides.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type OpenAI from 'openai';
import { z } from 'zod';

const requestSchema = z.looseObject({ messages: z.array(z.unknown()), tools: z.array(z.unknown()).default([]) });

export const callSchema = z.object({
  stage: z.string(),
  request: requestSchema,
  reply: z.object({
    content: z.string().nullish(),
    tool_calls: z.array(z.object({ function: z.object({ name: z.string(), arguments: z.string() }) })).nullish(),
  }),
  /** How many calls had been answered when this one was sent. Only those can have filled a cache. */
  answeredBefore: z.number(),
});
export type Call = z.infer<typeof callSchema>;

export interface Recorder extends AsyncDisposable {
  readonly url: string;
  /** In the order of their answers. */
  readonly calls: readonly Call[];
}

export async function startRecorder(model: OpenAI): Promise<Recorder> {
  const calls: Call[] = [];
  const pass = async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> => {
    const { stream, stream_options: _, ...request } = requestSchema.parse(await json(incoming));
    const [stage, answeredBefore] = [String(incoming.headers['x-agent-stage']), calls.length];
    const options = { body: request, headers: { 'x-agent-stage': stage } };
    const completion = await model.post<OpenAI.ChatCompletion>('/chat/completions', options);
    calls.push(callSchema.parse({ stage, request, reply: completion.choices[0]?.message, answeredBefore }));
    outgoing.setHeader('content-type', stream ? 'text/event-stream' : 'application/json');
    outgoing.end(stream ? asStream(completion) : JSON.stringify(completion));
  };
  const server = createServer((incoming, outgoing) => {
    if (!incoming.url?.endsWith('/chat/completions')) outgoing.writeHead(404).end();
    else pass(incoming, outgoing).catch((error: unknown) => outgoing.writeHead(502).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, calls, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() };
}

function asStream({ choices, ...completion }: OpenAI.ChatCompletion): string {
  const deltas = choices.map(({ message, ...choice }) => ({
    ...choice,
    delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) },
  }));
  return `data: ${JSON.stringify({ ...completion, object: 'chat.completion.chunk', choices: deltas })}\n\ndata: [DONE]\n\n`;
}
