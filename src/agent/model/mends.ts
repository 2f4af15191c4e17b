import { z } from 'zod';

/** A request as it goes over the wire, or an object inside one. */
export type Body = Readonly<Record<string, unknown>>;
type Mend = (body: Body) => Body;

const objectsSchema = z.array(z.looseObject({}));

export function omit(...fields: string[]): Mend {
  return (body) => Object.fromEntries(Object.entries(body).filter(([field]) => !fields.includes(field)));
}

export function rename(from: string, to: string): Mend {
  return (body) => (from in body ? { ...omit(from)(body), [to]: body[from] } : body);
}

export function set(field: string, value: unknown): Mend {
  return (body) => ({ ...body, [field]: value });
}

/** Mends each of the model's own messages. */
export function eachTurn(mend: Mend): Mend {
  return withMessages((messages) => messages.map((each) => (each.role === 'assistant' ? mend(each) : each)));
}

/** Moves the system message to the start of the first user's message. */
export const foldSystem: Mend = withMessages((messages) => {
  const [system, user, ...rest] = messages;
  if (system?.role !== 'system' || user?.role !== 'user') return messages;
  const content = Array.isArray(user.content)
    ? [{ type: 'text', text: system.content }, ...user.content]
    : `${system.content}\n\n${user.content}`;
  return [{ ...user, content }, ...rest];
});

export const unboundTools: Mend = (body) => ('tools' in body ? { ...body, tools: unbounded(body.tools) } : body);

/** JSON Schemas without their limits on length, which are enforced when the arguments are parsed. */
export function unbounded(schemas: unknown): unknown {
  const isLimit = (key: string, value: unknown): boolean =>
    ['maxLength', 'maxItems'].includes(key) && typeof value === 'number';
  return JSON.parse(JSON.stringify(schemas, (key, value) => (isLimit(key, value) ? undefined : value)));
}

function withMessages(mend: (messages: readonly Body[]) => readonly Body[]): Mend {
  return (body) => ('messages' in body ? { ...body, messages: mend(objectsSchema.parse(body.messages)) } : body);
}
