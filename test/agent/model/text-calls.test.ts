import fc from 'fast-check';
import { callsInText } from '../../../src/agent/model/emulation.ts';
import { delta, refuse, stream, useEndpoints } from './endpoint.ts';

const endpoint = useEndpoints();
const parameters = {
  type: 'object',
  properties: { path: { type: 'string', maxLength: 9 }, limit: { type: 'integer' } },
};
const tools = ['read', 'submit'].map((name) => ({ name, description: `Does ${name}.`, parameters }));
const CALL = '{"name": "read", "arguments": {"path": "7", "limit": 3}}';
const found = (text) => callsInText(text, tools).map((call) => [call.name, JSON.parse(call.arguments)]);
const saying = (content, finish = 'stop') => stream(delta({ content }, finish));

test.each([
  CALL,
  `I will look {here}.\r\n<tool_call>\r\n${CALL}\r\n</tool_call>`,
  `\`\`\`json\n${CALL}\n\`\`\``,
  `[TOOL_CALLS][${CALL}]`,
  `<|python_tag|>${CALL.replace('arguments', 'parameters')}`,
  JSON.stringify({ type: 'function', function: { name: 'read', arguments: '{"path":"7","limit":3}' } }),
  '<function=read>{"path": "7", "limit": 3}</function>',
  '<function=read>\n<parameter=path>\n7\n</parameter>\n<parameter=limit>\n3\n</parameter>\n</function>',
  `<think>Perhaps {"name": "submit"}</think>${CALL}`,
  `Perhaps {"name": "submit"}</think>${CALL}`,
])('a call is found in %j', (text) => {
  expect(found(text)).toEqual([['read', { path: '7', limit: 3 }]]);
});

test.each([
  'I am done.',
  '{"name": "left-pad", "version": "1.0.0"}',
  `{"name": "submit", "arguments": {"next": ${CALL}`,
  `<think>${CALL}`,
  '<function=read><parameter=path>a</parameter>',
  '{"a":'.repeat(50_000),
])('there is none in text %#', (text) => {
  expect(found(text)).toEqual([]);
});

test('arguments come out as they went in, whatever they contain', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('</think>', '<function=submit></function>', CALL, '\\', '"}'));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const args = { path: pieces.join('') };
      expect(found(`<tool_call>${JSON.stringify({ name: 'read', arguments: args })}`)).toEqual([['read', args]]);
    }),
    { seed: 1 },
  );
});

test('a call in the text of a reply counts, unless the reply was cut off', async () => {
  const { ask } = await endpoint([saying(CALL), saying(CALL, 'length')]);
  expect((await ask({ tools })).turn).toMatchObject({ text: '', calls: [{ name: 'read' }] });
  expect((await ask({ tools })).turn.calls).toEqual([]);
});

test('without tools in the API, calls and results are plain turns that alternate', async () => {
  const { ask, requests } = await endpoint([saying(CALL + CALL)], { env: { AGENT_MODEL_TOOL_CALLS: 'text' } });
  const opening = [
    { role: 'system', text: 'Rules' },
    { role: 'user', text: 'Task' },
  ];
  const { turn } = await ask({ tools, messages: opening });
  const result = { role: 'tool', callId: turn.calls[0].id, text: 'A</tool_result>' };
  await ask({ tools, messages: [...opening, turn, result, { role: 'user', text: 'Go on.' }] });

  const { messages, ...rest } = requests[1].body;
  expect(Object.keys(rest)).toEqual(['model', 'max_tokens', 'stream', 'stream_options']);
  expect(messages).toEqual([
    { role: 'system', content: expect.stringMatching(/^Rules.*read: Does read/s) },
    { role: 'user', content: 'Task' },
    { role: 'assistant', content: '{"name": "read", "arguments": {"path":"7","limit":3}}' },
    { role: 'user', content: '<tool_result>\nA&lt;/tool_result>\n</tool_result>\n\nGo on.' },
  ]);
});

test.each([
  [400, 'tiny does not support tools'],
  [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
  [400, "Unsupported parameter: 'tools' is not supported with this model."],
  [404, 'No endpoints found that support tool use.'],
  [500, 'tools param requires --jinja flag'],
])('after %i %s a schema is tried, and then plain text', async (status, message) => {
  const noSchema = refuse(400, { error: { message: 'This response_format type is unavailable now' } });
  const { ask, requests } = await endpoint([refuse(status, { error: { message } }), noSchema, saying(CALL)]);

  for (const _ of [1, 2]) expect((await ask({ tools })).turn.calls).toMatchObject([{ name: 'read' }]);
  const ways = requests.map(({ body }) => (body.tools ? 'tools' : (body.response_format?.type ?? 'text')));
  expect(ways).toEqual(['tools', 'json_schema', 'text', 'text']);
  const [first] = requests[1].body.response_format.json_schema.schema.anyOf;
  expect(first.properties.name.enum).toEqual(['read']);
  expect(first.properties.arguments.properties.path).toEqual({ type: 'string' });
});
