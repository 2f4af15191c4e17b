import { z } from 'zod';
import type { Body } from './json.ts';

type RequestPatch = (body: Body) => Body;

const objectsSchema = z.array(z.looseObject({}));

export function omit(...fields: string[]): RequestPatch {
  return (body) => Object.fromEntries(Object.entries(body).filter(([field]) => !fields.includes(field)));
}

export function rename(from: string, to: string): RequestPatch {
  return (body) => (from in body ? { ...omit(from)(body), [to]: body[from] } : body);
}

export function set(field: string, value: unknown): RequestPatch {
  return (body) => ({ ...body, [field]: value });
}

/** Patches each of the model's own messages. */
export function eachTurn(patch: RequestPatch): RequestPatch {
  return withMessages((messages) => messages.map((each) => (each.role === 'assistant' ? patch(each) : each)));
}

/** Moves the system message to the start of the first user's message. */
export const mergeSystemMessage: RequestPatch = withMessages((messages) => {
  const [system, user, ...rest] = messages;
  if (system?.role !== 'system' || user?.role !== 'user') return messages;
  const content = Array.isArray(user.content)
    ? [{ type: 'text', text: system.content }, ...user.content]
    : `${system.content}\n\n${user.content}`;
  return [{ ...user, content }, ...rest];
});

export const removeToolLimits: RequestPatch = (body) =>
  'tools' in body ? { ...body, tools: withoutLengthLimits(body.tools) } : body;

/** JSON Schemas without their limits on length, which are enforced when the arguments are parsed. */
export function withoutLengthLimits(schemas: unknown): unknown {
  const isLimit = (key: string, value: unknown): boolean =>
    ['maxLength', 'maxItems'].includes(key) && typeof value === 'number';
  return JSON.parse(JSON.stringify(schemas, (key, value) => (isLimit(key, value) ? undefined : value)));
}

function withMessages(patch: (messages: readonly Body[]) => readonly Body[]): RequestPatch {
  return (body) => ('messages' in body ? { ...body, messages: patch(objectsSchema.parse(body.messages)) } : body);
}
