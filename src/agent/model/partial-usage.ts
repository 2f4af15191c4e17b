import { z } from 'zod';
import type { TokenCounts } from './dialect.ts';
import { chatUsage, messagesUsage, responsesUsage } from './usage.ts';

const outputSchema = z.union([
  z.object({ type: z.string().regex(/^content_block_|\.delta$/) }),
  z.object({ choices: z.array(z.object({ delta: z.object({}) })).min(1) }),
]);

const reportSchema = z.union([
  z.object({ message: z.object({ usage: messagesUsage }) }).transform(({ message }) => message.usage),
  z.object({ type: z.literal('message_delta'), usage: messagesUsage }).transform(({ usage }) => usage),
  z.object({ response: z.object({ usage: responsesUsage }) }).transform(({ response }) => response.usage),
  z.object({ usage: chatUsage }).transform(({ usage }) => usage),
]);

/** Follows a stream in any dialect, so that it can be charged although it gives no answer. */
export class PartialUsage {
  #reported: TokenCounts = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  #outputEvents = 0;

  async *follow(events: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    for await (const event of events) {
      if (outputSchema.safeParse(event).success) this.#outputEvents++;
      const report = reportSchema.safeParse(event).data;
      // A later report may contain only the output.
      if (report && report.inputTokens > this.#reported.inputTokens) this.#reported = report;
      else if (report) this.#reported = { ...this.#reported, outputTokens: report.outputTokens };
      yield event;
    }
  }

  /** Null until the model has written something, before which nothing is billed. An event is one token or more. */
  get tokens(): TokenCounts | null {
    if (this.#outputEvents === 0) return null;
    return { ...this.#reported, outputTokens: Math.max(this.#reported.outputTokens, this.#outputEvents) };
  }
}
