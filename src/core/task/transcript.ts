import { z } from 'zod';

const callSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });

const messageSchema = z.discriminatedUnion('role', [
  z.object({ role: z.enum(['system', 'user']), text: z.string(), images: z.number() }),
  z.object({ role: z.literal('assistant'), text: z.string(), calls: z.array(callSchema) }),
  z.object({ role: z.literal('tool'), callId: z.string(), text: z.string() }),
]);
export type TranscriptMessage = z.infer<typeof messageSchema>;

const usageSchema = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  usd: z.number().nullable(),
});

/** One thing that a stage did. Secrets are masked in it, and the middle of a very long text is cut. */
export const transcriptEntrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('began') }),
  /** The messages of a model request that were not in the stage's previous request or its reply. */
  z.object({
    type: z.literal('prompt'),
    model: z.string(),
    messages: z.array(messageSchema),
    tools: z.array(z.string()),
  }),
  z.object({
    type: z.literal('reply'),
    model: z.string(),
    text: z.string(),
    calls: z.array(callSchema),
    usage: usageSchema,
    milliseconds: z.number(),
  }),
  z.object({ type: z.literal('fault'), model: z.string(), message: z.string() }),
  /** An install, build, test run or linter that Redgreen ran itself. A model's commands are in its replies. */
  z.object({
    type: z.literal('command'),
    line: z.string(),
    /** Null when it was ended at its time limit. */
    exitCode: z.number().nullable(),
    output: z.string(),
    milliseconds: z.number(),
  }),
  /** The whole change against the base commit, recorded when a stage produced a new tree. */
  z.object({ type: z.literal('diff'), tree: z.string(), patch: z.string() }),
]);
export type TranscriptEntry = z.infer<typeof transcriptEntrySchema>;
