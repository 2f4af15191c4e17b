import { z } from 'zod';
import type { Model, ModelImage } from '../../agent/model/types.ts';
import { modelTier, triesAllowed } from '../../core/pipeline/attempts.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import {
  type Attachment,
  isUntried,
  MAX_IMAGE_BYTES,
  MAX_IMAGE_PIXELS,
  MAX_IMAGE_SIDE,
  MAX_IMAGES,
  type Unread,
} from '../../core/task/attachment.ts';
import { type Errored, type Outcome, passed } from '../../core/task/outcome.ts';
import { ask } from '../../stages/shared/ask.ts';
import { requestText } from '../../stages/shared/sections.ts';

/** These causes are known from the address alone, so they do not count towards `MAX_IMAGES`. */
const UNFETCHED_CAUSES: readonly Unread['cause'][] = ['elsewhere', 'offline'];
/** One failure may be the image's fault. After this many in a row it is the model's. */
const MAX_FAILURES = 2;
const MAX_DESCRIPTION_LENGTH = 4_000;
/** The image formats that model endpoints accept. */
const FORMATS: readonly string[] = ['png', 'jpeg', 'gif', 'webp'];

type AttachmentResult = { readonly description: string } | { readonly unread: Unread };

/** Describes each attachment, or records why it could not. One image is in memory at a time. */
export const vision = defineStage({ name: 'vision', run });

async function run(context: StageContext): Promise<Outcome<Attachment[]>> {
  const reader = new AttachmentReader(context);
  const attachments: Attachment[] = [];
  for (const attachment of context.state.attachments) {
    const reading = isUntried(attachment) ? await reader.read(attachment.address) : passed({});
    if (reading.status !== 'passed') return reading;
    attachments.push({ ...attachment, ...reading.output });
  }
  return passed(attachments);
}

/** One run of the stage, with what it has spent and what it has found out about the model. */
class AttachmentReader {
  readonly #context: StageContext;
  #fetched = 0;
  #hasDescribed = false;
  #failures = 0;
  /** Why no further image is sent to the model. */
  #givenUp: Unread | null = null;

  constructor(context: StageContext) {
    this.#context = context;
  }

  async read(address: string): Promise<Outcome<AttachmentResult>> {
    if (this.#fetched === MAX_IMAGES) return passed({ unread: { cause: 'too-many' } });
    const download = await this.#context.host.attachment(address, this.#context.signal);
    if (download.status !== 'passed') return download;
    const checked = 'bytes' in download.output ? await checkImage(download.output.bytes) : download.output;
    if ('image' in checked || !UNFETCHED_CAUSES.includes(checked.unread.cause)) this.#fetched += 1;
    return 'image' in checked ? this.#describe(checked.image) : passed(checked);
  }

  async #describe(image: ModelImage): Promise<Outcome<AttachmentResult>> {
    if (this.#givenUp) return passed({ unread: this.#givenUp });
    const outcome = await describeImage(this.#context, image);
    if (outcome.status === 'errored' && !this.#mayStartOver(outcome)) {
      const unread: Unread = { cause: 'undescribed', reason: outcome.reason };
      if (++this.#failures === MAX_FAILURES) this.#givenUp = unread;
      return passed({ unread });
    }
    if (outcome.status !== 'passed') return outcome;
    if (outcome.output === null) {
      this.#givenUp = { cause: 'blind', model: this.#context.model.name };
      return passed({ unread: this.#givenUp });
    }
    [this.#hasDescribed, this.#failures] = [true, 0];
    return passed({ description: outcome.output });
  }

  /**
   * Whether to return the error, which reruns the whole stage. A rate limit always may. Any other error may only if no
   * description would be lost and a try is left.
   */
  #mayStartOver({ retry }: Errored): boolean {
    const { state } = this.#context;
    if (typeof retry === 'object') return true;
    if (this.#hasDescribed || retry === 'never') return false;
    return retry === 'fallback'
      ? state.policy.hasFallback && modelTier(state, 'vision') !== 'fallback'
      : (state.errors.vision ?? 0) + 1 < triesAllowed(state);
  }
}

const descriptionSchema = z.object({
  summary: z.string().max(MAX_DESCRIPTION_LENGTH),
  no_image: z.boolean().default(false),
});

/** Null when the model cannot see: its endpoint refuses images, or drops them on the way. */
async function describeImage(context: StageContext, image: ModelImage): Promise<Outcome<string | null>> {
  let isRefused = false;
  const { model } = context;
  const modelWithImage: Model = {
    name: model.name,
    mode: model.mode,
    contextWindow: () => model.contextWindow(),
    complete: async (request) => {
      const first = request.messages.findIndex(({ role }) => role === 'user');
      const messages = request.messages.map((message, i) => (i === first ? { ...message, images: [image] } : message));
      const reply = await model.complete({ ...request, messages });
      isRefused = !reply.ok && reply.error.type === 'blind';
      return reply;
    },
  };
  const outcome = await ask(
    { ...context, model: modelWithImage },
    {
      prompts: [new URL('prompt.md', import.meta.url)],
      sections: requestText(context.task),
      tools: [],
      result: descriptionSchema,
      review: async ({ summary, no_image }) => (no_image || summary.trim() ? null : '`summary` is empty.'),
      maxTurns: 4,
    },
  );
  if (isRefused) return passed(null);
  if (outcome.status !== 'passed') return outcome;
  return passed(outcome.output.no_image ? null : outcome.output.summary.trim());
}

/** Validates an image by its header alone, never by a name or a declared type. No pixel is decoded on this machine. */
export async function checkImage(bytes: Uint8Array): Promise<{ image: ModelImage } | { unread: Unread }> {
  if (bytes.length > MAX_IMAGE_BYTES) return { unread: { cause: 'too-large' } };
  const { imageDimensionsFromData } = await import('image-dimensions');
  const { type = '', width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
  if (!FORMATS.includes(type) || width * height === 0) return { unread: { cause: 'not-image' } };
  if (Math.max(width, height) > MAX_IMAGE_SIDE || width * height > MAX_IMAGE_PIXELS) {
    return { unread: { cause: 'too-many-pixels' } };
  }
  return { image: { mediaType: `image/${type}`, base64: Buffer.from(bytes).toString('base64') } };
}
