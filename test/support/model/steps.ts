// The steps that scripts are made of. A step is one turn of the model.
// A function that returns a step is a step too; it is called with the request.
export const call = (tool, args = {}) => ({ tool, args });
export const bash = (command) => call('bash', { command });
export const read = (path) => call('read', { path });
export const write = (path, content) => call('write', { path, content });
export const edit = (path, old, replacement) => call('edit', { path, old, new: replacement });
export const submit = (result) => call('submit', result);

/** Plain text and no tool call. */
export const say = (text) => ({ text });

/** The call runs into the token limit just before its closing quote and brace. */
export const truncated = (step) => ({ ...step, truncated: true });

/** The turn reports this many more tokens than it used. */
export const costing = (tokens, step) => ({ ...step, tokens });

/** Not a turn: something that happens in the world, once, while the model is thinking. */
export const meanwhile = (happen) => ({ happen });

export const finding = (fields) => ({
  severity: 'high',
  category: 'correctness',
  path: 'src/sum.js',
  line: 4,
  title: 'A problem',
  detail: 'It needs another look.',
  ...fields,
});
export const findings = (...list) => submit({ findings: list });

const gate = { summary: 'Nothing to object to.', findings: [] };
const coder = {
  status: 'done',
  title: 'Count every number',
  summary: 'The loop began at the second number.',
  files: [],
  changed_tests: [],
};

/** What `submit` holds where a script says nothing. */
export const DEFAULT_RESULTS = {
  triage: { kind: 'fix', difficulty: 'easy', confidence: 0.9, stages: [], question: null },
  plan: { approach: 'Make the smallest change.', steps: ['Write a test.', 'Change the code.'] },
  reproduce: { status: 'written', files: [], summary: 'A test for the reported case.' },
  code: coder,
  refactor: coder,
  reviewer: gate,
  tester: gate,
  security: gate,
  arbiter: { ruling: 'ask_human', reason: 'A person should decide.', conditions: [] },
  answer: { answer: 'See README.md:1.' },
  learn: { lessons: [] },
};

/** Whole scripts for stages that a scenario leaves out. Every other stage submits its default result. */
export const DEFAULT_SCRIPTS = { reproduce: [submit({ status: 'untestable' })], code: [submit({ status: 'blocked' })] };
