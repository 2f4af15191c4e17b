import type { ModelImage } from '../../agent/model/types.ts';
import { modelTier, triesAllowed } from '../../core/pipeline/attempts.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { defineStage } from '../../core/runner/stage.ts';
import { type Attachment, isUntried, MAX_IMAGES, type Unread } from '../../core/task/attachment.ts';
import { type Errored, type Outcome, passed } from '../../core/task/outcome.ts';
import { describeImage } from './describe.ts';
import { checkImage } from './images.ts';

/** These are known from the address alone, so they take no image's place. */
const UNFETCHED: readonly Unread['cause'][] = ['elsewhere', 'offline', 'file'];
/** One failure may be the image's fault. After this many in a row it is the model's. */
const MAX_FAILURES = 2;

type Reading = { readonly description: string } | { readonly unread: Unread };

/** Gives every attachment a description, or the reason why it has none. One image is in memory at a time. */
export const vision = defineStage({ name: 'vision', run });

async function run(context: StageContext): Promise<Outcome<Attachment[]>> {
  const reader = new Reader(context);
  const attachments: Attachment[] = [];
  for (const attachment of context.state.attachments) {
    const reading = isUntried(attachment) ? await reader.read(attachment.address) : passed({});
    if (reading.status !== 'passed') return reading;
    attachments.push({ ...attachment, ...reading.output });
  }
  return passed(attachments);
}

/** One run of the stage, with what it has spent and what it has found out about the model. */
class Reader {
  readonly #context: StageContext;
  #fetched = 0;
  #hasDescribed = false;
  #failures = 0;
  /** Why the model is asked no more. */
  #givenUp: Unread | null = null;

  constructor(context: StageContext) {
    this.#context = context;
  }

  async read(address: string): Promise<Outcome<Reading>> {
    if (this.#fetched === MAX_IMAGES) return passed({ unread: { cause: 'too-many' } });
    const download = await this.#context.host.attachment(address, this.#context.signal);
    if (download.status !== 'passed') return download;
    const checked = 'bytes' in download.output ? await checkImage(download.output.bytes) : download.output;
    if ('image' in checked || !UNFETCHED.includes(checked.unread.cause)) this.#fetched += 1;
    return 'image' in checked ? this.#describe(checked.image) : passed(checked);
  }

  async #describe(image: ModelImage): Promise<Outcome<Reading>> {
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

  /** An error runs the whole stage again. Except for a rate limit, that must lose no description and have a try left. */
  #mayStartOver({ retry }: Errored): boolean {
    const { state } = this.#context;
    if (typeof retry === 'object') return true;
    if (this.#hasDescribed || retry === 'never') return false;
    return retry === 'fallback'
      ? state.policy.hasFallback && modelTier(state, 'vision') !== 'fallback'
      : (state.errors.vision ?? 0) + 1 < triesAllowed(state);
  }
}
