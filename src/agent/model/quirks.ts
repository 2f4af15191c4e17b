import { type Body, eachTurn, foldSystem, omit, rename, set, unboundTools } from './mends.ts';

export type Verdict = 'no-credit' | 'bad-key' | 'overflow' | 'blind' | 'filtered';

interface Refusal {
  /** A refusal is this one when its text matches them all. */
  readonly signs: readonly RegExp[];
}

/** A refusal that a change to the request cures. */
export interface Adaptation extends Refusal {
  readonly mend: (body: Body) => Body;
  /** From then on the tools are described in the prompt. */
  readonly emulatesTools?: true;
}

export type Quirk = Adaptation | (Refusal & { readonly verdict: Verdict });

const UNWANTED =
  /unsupported|not support|unknown|unrecogni[sz]ed|unexpected|extra.(inputs|forbidden)|not (permitted|allowed)/i;
const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details'];

/** What servers say when they refuse, and what follows from it. The first row that fits counts. */
export const QUIRKS: readonly Quirk[] = [
  // OpenAI, Anthropic, DeepSeek
  { signs: [/insufficient_quota|credit_balance_exhausted|spend_limit_exceeded/], verdict: 'no-credit' },
  { signs: [/credit balance is too low|specified API usage limits/i], verdict: 'no-credit' },
  { signs: [/insufficient (balance|credits)/i], verdict: 'no-credit' },
  // Gemini says so with status 400.
  { signs: [/API_KEY_INVALID|API key (not valid|expired)|pass a valid API key/i], verdict: 'bad-key' },

  // OpenAI, Azure, OpenRouter, DeepSeek, vLLM
  { signs: [/context[_ ]length[_ ]exceeded|maximum (context|model) length/i], verdict: 'overflow' },
  // llama.cpp, Ollama, OpenAI's Responses
  { signs: [/exceed_context_size|exceeds? the (available )?context (size|window|length)/i], verdict: 'overflow' },
  { signs: [/context (size|window|length) (has been|was|is) exceeded/i], verdict: 'overflow' },
  // Anthropic, Gemini
  { signs: [/(prompt|input) (is )?too long|exceed context limit/i], verdict: 'overflow' },
  { signs: [/exceeds the maximum number of tokens/i], verdict: 'overflow' },

  // llama.cpp, OpenRouter, Ollama
  { signs: [/image inputs?\b/i, /support|missing data|not enabled/i], verdict: 'blind' },
  // OpenAI, DeepSeek, vLLM
  { signs: [/image_url is only supported|unknown variant .image_url|not a multimodal model/i], verdict: 'blind' },
  { signs: [/not support (images?|vision|multi-?modal)|at most 0 image/i], verdict: 'blind' },

  // Azure
  { signs: [/content_filter|content management policy/i], verdict: 'filtered' },

  // `max_tokens` is tried first, since a server that knows only it tends to ignore the newer name without a word.
  { signs: [/max_tokens/], mend: rename('max_tokens', 'max_completion_tokens') },
  { signs: [/max_(completion_)?tokens/], mend: omit('max_completion_tokens') },
  { signs: [/max_output_tokens/], mend: omit('max_output_tokens') },
  { signs: [/temperature/i], mend: omit('temperature') },
  { signs: [/stream_options|include_usage/], mend: omit('stream_options') },
  { signs: [/encrypted.content/i, UNWANTED], mend: omit('include') },
  // OpenAI's newer models take tools on Chat Completions only when they do not reason.
  { signs: [/reasoning_effort/, /tools/i, /none/], mend: set('reasoning_effort', 'none') },
  // DeepSeek wants the field even in a turn that Redgreen rewrote.
  {
    signs: [/reasoning_content/, /passed back|missing/i],
    mend: eachTurn((turn) => ({ reasoning_content: '', ...turn })),
  },
  { signs: [/reasoning(?!_effort)/, UNWANTED], mend: eachTurn(omit(...REASONING_FIELDS)) },
  // Some chat templates, in llama.cpp and vLLM
  { signs: [/system role|role.{0,40}'system'/i, UNWANTED], mend: foldSystem },
  // llama.cpp makes a grammar of the tools, and cannot count far in it.
  { signs: [/grammar|initialize samplers/i], mend: unboundTools },
  // Ollama, OpenRouter, vLLM, llama.cpp
  {
    signs: [/not support (tools|function.call)|support tool use|enable-auto-tool-choice|tools param requires/i],
    mend: omit('tools'),
    emulatesTools: true,
  },
  {
    signs: [/(param|parameter|argument|field)\W{1,5}tools['"\\]/i, UNWANTED],
    mend: omit('tools'),
    emulatesTools: true,
  },
  // Without a schema, the same JSON is asked for in plain text.
  { signs: [/response_format|json.schema|grammar|initialize samplers/i], mend: omit('response_format') },
  { signs: [/text\.format|response_format|json.schema/i], mend: omit('text') },
];

/** Where the wordings of an overflow give the window. */
export const NAMED_WINDOW: readonly RegExp[] = [
  /"n_ctx":(\d{3,8})/,
  /maximum (?:context|model) length (?:is|of) (\d{3,8})/i,
  /> (\d{3,8}) maximum/,
  /context limit: \d+ \+ \d+ > (\d{3,8})/,
  /tokens allowed \((\d{3,8})\)/,
];

/** Where model lists give the window: llama.cpp, vLLM, OpenRouter, and the names that gateways use. */
export const LISTED_WINDOW: readonly (readonly string[])[] = [
  ['meta', 'n_ctx'],
  ['max_model_len'],
  ['context_length'],
  ['context_window'],
  ['max_input_tokens'],
];

export function quirksIn(refusal: string): Quirk[] {
  return QUIRKS.filter(({ signs }) => signs.every((sign) => sign.test(refusal)));
}
