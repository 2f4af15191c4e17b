import type { ModelSpec } from '../../config/models.ts';
import type { ToolCalls } from '../../config/models-file.ts';
import type { Body } from './json.ts';
import { eachTurn, mergeSystemMessage, omit, removeToolLimits, rename, set } from './request-patches.ts';

export type RefusalKind =
  | 'no-credit'
  | 'bad-key'
  | 'denied'
  | 'not-found'
  | 'overflow'
  /** One request has more tokens than the account may use in a minute, so no wait helps. */
  | 'over-rate'
  /** The account's limit admits no such request, however short its prompt. */
  | 'no-allowance'
  | 'rate-limit'
  | 'daily-limit'
  /** The endpoint refuses what the model wrote, so the same request may succeed. */
  | 'bad-sample'
  | 'blind'
  | 'filtered';

interface RefusalPattern {
  /** A refusal's text must match all of these. */
  readonly patterns: readonly RegExp[];
}

/** A refusal that a change to the request avoids. */
export interface Adaptation extends RefusalPattern {
  readonly patch: (body: Body) => Body;
  /** From then on the tools are described in the prompt. */
  readonly emulatesTools?: true;
}

export type Quirk = Adaptation | (RefusalPattern & { readonly kind: RefusalKind });

const UNSUPPORTED_WORDING =
  /unsupported|not support|unknown|unrecogni[sz]ed|unexpected|extra.(inputs|forbidden)|not (permitted|allowed)/i;
const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details'];

/**
 * Maps the text of a refusal to its kind, or to a patch of the request. The first matching row wins. Only llama.cpp's
 * wordings were checked against a real server.
 */
export const QUIRKS: readonly Quirk[] = [
  // Groq answers 400. This is first, since the refusal quotes the model's text, which may match any other pattern.
  { patterns: [/tool_use_failed|failed_generation/], kind: 'bad-sample' },
  // OpenRouter answers 402 while the calls under way have reserved the credit.
  { patterns: [/in_flight_budget_exhausted/], kind: 'rate-limit' },
  // OpenAI, Anthropic, DeepSeek, Moonshot, xAI
  { patterns: [/insufficient_quota|credit_balance_exhausted|billing_not_active/], kind: 'no-credit' },
  { patterns: [/(spend|organization_usage)_limit_(exceeded|reached)|exceeded_current_quota/], kind: 'no-credit' },
  { patterns: [/credit balance is too low|specified API usage limits/i], kind: 'no-credit' },
  { patterns: [/insufficient (balance|credits)|used all available credits/i], kind: 'no-credit' },
  // OpenAI answers 429, and Groq 413.
  { patterns: [/request too large/i, /\(I?TPM\): Limit [1-9]/], kind: 'over-rate' },
  { patterns: [/request too large/i, /\): Limit \d/], kind: 'no-allowance' },
  // Gemini answers 429 for a model that the plan does not include.
  { patterns: [/Quota exceeded for metric: \S{1,200} limit: 0\b/], kind: 'no-allowance' },
  // Gemini, OpenRouter
  { patterns: [/PerDayPerProject|free-models-per-day/], kind: 'daily-limit' },
  // Gemini and xAI report a bad key with status 400.
  { patterns: [/API_KEY_INVALID|API key (not valid|expired)|(pass a valid|Incorrect) API key/i], kind: 'bad-key' },
  // OpenAI and Gemini, with status 400
  { patterns: [/organization must be verified|location is not supported/i], kind: 'denied' },
  // OpenRouter, Mistral, DeepSeek, Groq, LiteLLM and Bedrock, with status 400
  { patterns: [/not a valid model ID|invalid_model|Model Not Exist|model_decommissioned/i], kind: 'not-found' },
  { patterns: [/Invalid model name|model identifier is invalid/i], kind: 'not-found' },

  // OpenAI, Azure, OpenRouter, DeepSeek, Mistral, xAI, vLLM
  { patterns: [/context[_ ]length[_ ]exceeded|maximum (context|model|prompt) length/i], kind: 'overflow' },
  { patterns: [/context length is only|greater than max_model_len/i], kind: 'overflow' },
  // llama.cpp, Ollama, OpenAI's Responses
  { patterns: [/exceed_context_size|exceeds? the (available )?context (size|window|length)/i], kind: 'overflow' },
  { patterns: [/context (size|window|length) (has been|was|is) exceeded/i], kind: 'overflow' },
  // Ollama, LM Studio, Together
  { patterns: [/(longer|greater) than the (model'?s )?context length/i], kind: 'overflow' },
  // Anthropic, Gemini, Groq, Moonshot
  { patterns: [/(prompt|input) (is )?too long|exceed context limit/i], kind: 'overflow' },
  { patterns: [/exceeds the maximum number of tokens/i], kind: 'overflow' },
  { patterns: [/reduce the length of the messages|exceeded model token limit/i], kind: 'overflow' },

  // llama.cpp, OpenRouter, Ollama
  { patterns: [/image inputs?\b/i, /support|missing data|not enabled/i], kind: 'blind' },
  // OpenAI, DeepSeek, vLLM
  { patterns: [/image_url is only supported|unknown variant .image_url|not a multimodal model/i], kind: 'blind' },
  { patterns: [/not support (images?|vision|multi-?modal)|at most 0 image/i], kind: 'blind' },

  // Azure, OpenRouter
  { patterns: [/content_filter|content management policy|content_policy_violation|flagged_input/i], kind: 'filtered' },

  // `max_tokens` is tried first, since a server that knows only it tends to ignore the newer name silently.
  { patterns: [/max_tokens/], patch: rename('max_tokens', 'max_completion_tokens') },
  { patterns: [/max_(completion_)?tokens/], patch: omit('max_completion_tokens') },
  { patterns: [/max_output_tokens/], patch: omit('max_output_tokens') },
  { patterns: [/temperature/i], patch: omit('temperature') },
  { patterns: [/stream_options|include_usage/], patch: omit('stream_options') },
  { patterns: [/prompt_cache_key/], patch: omit('prompt_cache_key') },
  { patterns: [/encrypted.content/i, UNSUPPORTED_WORDING], patch: omit('include') },
  // OpenAI's newer models take tools on Chat Completions only when they do not reason.
  { patterns: [/reasoning_effort/, /tools/i, /none/], patch: set('reasoning_effort', 'none') },
  // DeepSeek requires `reasoning_content` even in a turn that Redgreen rewrote.
  {
    patterns: [/reasoning_content/, /passed back|missing/i],
    patch: eachTurn((turn) => ({ reasoning_content: '', ...turn })),
  },
  { patterns: [/reasoning(?!_effort)/, UNSUPPORTED_WORDING], patch: eachTurn(omit(...REASONING_FIELDS)) },
  // Some chat templates, in llama.cpp and vLLM
  { patterns: [/system role|role.{0,40}'system'/i, UNSUPPORTED_WORDING], patch: mergeSystemMessage },
  // llama.cpp makes a grammar of the tools, and fails on large length limits.
  { patterns: [/grammar|initialize samplers/i], patch: removeToolLimits },
  // Ollama, OpenRouter, vLLM, llama.cpp
  {
    patterns: [/not support (tools|function.call)|support tool use|enable-auto-tool-choice|tools param requires/i],
    patch: omit('tools'),
    emulatesTools: true,
  },
  {
    patterns: [/(param|parameter|argument|field)\W{1,5}tools['"\\]/i, UNSUPPORTED_WORDING],
    patch: omit('tools'),
    emulatesTools: true,
  },
  // Without a schema, the same JSON is asked for in plain text.
  { patterns: [/response_format|json.schema|grammar|initialize samplers/i], patch: omit('response_format') },
  { patterns: [/text\.format|response_format|json.schema/i], patch: omit('text') },
];

/** These extract the window from an overflow error. */
export const NAMED_WINDOW: readonly RegExp[] = [
  /n_ctx\W{1,4}(\d{3,8})/,
  /(?:maximum|model's) (?:context|model|prompt) length (?:is |of |\()(?:only )?(\d{3,8})/i,
  /(\d{3,8}) maximum context length/,
  /max_model_len=(?:max_total_tokens=)?(\d{3,8})/,
  /\(I?TPM\): Limit (\d{3,8})/,
  /> (\d{3,8}) maximum/,
  /context limit: \d+ \+ \d+ > (\d{3,8})/,
  /tokens allowed \((\d{3,8})\)/,
];

export function quirksIn(refusal: string): Quirk[] {
  return QUIRKS.filter(({ patterns }) => patterns.every((pattern) => pattern.test(refusal)));
}

/** What has been learned from a model's refusals. All tasks share it, so that each refusal happens only once. */
export class LearnedQuirks {
  readonly #model: ModelSpec;
  readonly #adopted = new Set<Adaptation>();
  #window: number;

  constructor(model: ModelSpec) {
    this.#model = model;
    this.#window = model.contextWindow;
  }

  get window(): number {
    return this.#window;
  }

  get toolCalls(): ToolCalls {
    const isRefused = this.#adopted.values().some(({ emulatesTools }) => emulatesTools);
    return this.#model.toolCalls === 'native' && isRefused ? 'json' : this.#model.toolCalls;
  }

  learnWindow(window: number): void {
    this.#window = Math.min(this.#model.contextWindow, window);
  }

  patch(body: Body): Body {
    return QUIRKS.filter(isAdaptation)
      .filter((quirk) => this.#adopted.has(quirk))
      .reduce((patched, { patch }) => patch(patched), body);
  }

  /** Adopts the first of the quirks that would have changed the refused request. False if none would. */
  adapt(quirks: readonly Quirk[], refusedBody: Body): boolean {
    const refusedJson = JSON.stringify(refusedBody);
    const fix = quirks.filter(isAdaptation).find(({ patch }) => JSON.stringify(patch(refusedBody)) !== refusedJson);
    if (fix) this.#adopted.add(fix);
    return fix !== undefined;
  }
}

function isAdaptation(quirk: Quirk): quirk is Adaptation {
  return 'patch' in quirk;
}
