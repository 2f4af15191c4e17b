// What Anthropic's Messages API refuses with status 400.
import { hash } from 'node:crypto';

const FIELDS = ['model', 'messages', 'system', 'tools', 'thinking', 'max_tokens', 'stream'];
const BUDGET_ONLY_MODELS = /-4-[015]\b/;
const NAME = /^[\w-]{1,128}$/;

export const unmarked = (value) => JSON.stringify(value, (key, each) => (key === 'cache_control' ? undefined : each));

/** The prompt in the order in which it is cached. */
export const blocksOf = ({ tools = [], system = [], messages }) => [
  ...tools,
  ...system,
  ...messages.flatMap(({ content }) => content),
];

/** Binds a thinking block to its text, its model and all that comes before its turn. */
export const sign = ({ model, tools, system }, earlierMessages, text) =>
  hash('sha256', unmarked([model, tools, system, earlierMessages, text]));

/** Returns the error with which the API would refuse this request, or undefined. */
export function errorInRequest(body, headers) {
  const { messages, tools = [], thinking, model } = body;
  const blocks = blocksOf(body);
  const extra = Object.keys(body).find((field) => !FIELDS.includes(field));
  const markers = blocks.filter((block) => block.cache_control);
  const rules = [
    [!headers['anthropic-version'], 'anthropic-version: header is required'],
    [extra, `${extra}: Extra inputs are not permitted`],
    [!(body.max_tokens > 0), 'max_tokens: Field required'],
    [/\\ud[89ab]..(?!\\ud[c-f])/.test(JSON.stringify(body)), 'The request body is not valid JSON: no low surrogate'],
    [markers.length > 4, `A maximum of 4 blocks with cache_control may be provided. Found ${markers.length}.`],
    [markers.some(({ type }) => /thinking/.test(type)), 'thinking.cache_control: Extra inputs are not permitted'],
    [blocks.some(({ type, text }) => type === 'text' && !text.trim()), 'text content blocks must be non-empty'],
    [messages.some(({ content }) => content.length === 0), 'all messages must have non-empty content'],
    [messages.at(-1)?.role !== 'user', 'The conversation must end with a user message.'],
    [tools.some(({ name }) => !NAME.test(name)), 'tools.custom.name: String should match pattern'],
    [
      tools.some(
        ({ input_schema: schema }) => schema.type !== 'object' || schema.anyOf || schema.oneOf || schema.allOf,
      ),
      'input_schema does not support oneOf, allOf, or anyOf at the top level',
    ],
    [
      thinking?.type === (BUDGET_ONLY_MODELS.test(model) ? 'adaptive' : 'enabled'),
      `"thinking.type.${thinking?.type}" is not supported for this model.`,
    ],
    [thinking?.budget_tokens >= body.max_tokens, '`max_tokens` must be greater than `thinking.budget_tokens`.'],
    ...messages.flatMap((_, position) => messageRules(body, position)),
  ];
  return rules.find(([isBroken]) => isBroken)?.[1];
}

function messageRules(body, position) {
  const { content, role } = body.messages[position];
  const earlier = body.messages.slice(0, position);
  const calls = (earlier.at(-1)?.content ?? []).filter(({ type }) => type === 'tool_use').map(({ id }) => id);
  const results = content.filter(({ type }) => type === 'tool_result').map(({ tool_use_id: id }) => id);
  const isForged = ({ type, thinking, signature, data }) =>
    /thinking/.test(type) && (signature ?? data) !== sign(body, earlier, thinking);
  return [
    [!['user', 'assistant'].includes(role), `Unexpected role "${role}".`],
    [results.some((id) => !calls.includes(id)), 'unexpected `tool_use_id` found in `tool_result` blocks'],
    [
      calls.some((id) => !content.slice(0, calls.length).some((block) => block.tool_use_id === id)),
      '`tool_use` ids were found without `tool_result` blocks immediately after',
    ],
    [content.some(isForged), `messages.${position}.content.0: Invalid \`signature\` in \`thinking\` block`],
  ];
}
