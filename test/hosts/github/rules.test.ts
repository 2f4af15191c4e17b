import { settingsSchema } from '../../../src/core/task/settings.ts';
import { brokenRules } from '../../../src/hosts/github/preflight.ts';
import { likelyMessages } from '../../../src/messages/commit-message.ts';

const author = { name: 'redgreen[bot]', email: '1+redgreen[bot]@users.noreply.example.test' };
const pattern = (type, operator, text, negate = false) => ({ type, parameters: { operator, pattern: text, negate } });

function broken(rule, { template = null, kind = null, ...push } = {}) {
  const task = { settings: settingsSchema.parse({ commit_template: template }), state: { kind } };
  const messages = likelyMessages({ task, issue: 7, author });
  const usual = { branch: 'agent/issue-7', isNew: true, isMerge: false, email: author.email, messages };
  return brokenRules([rule], { ...usual, ...push });
}

const CONVENTIONAL = pattern('commit_message_pattern', 'regex', String.raw`^(feat|fix)\(\w+\): [a-z].{0,50}$`);
const TEMPLATE = '{type}({scope}): {lower_title}\n\n{summary}\n\nSigned-off-by: {author}';
const SIGN_OFF = pattern('commit_message_pattern', 'contains', 'Signed-off-by:');

test.each([
  [{ type: 'creation' }, {}, 'who may create'],
  [{ type: 'pull_request' }, { isNew: false }, 'who may push'],
  [{ type: 'update', isClassic: true }, { isNew: false }, 'Branch protection restricts'],
  [{ type: 'required_linear_history' }, { isNew: false, isMerge: true }, 'no merge commit'],
  [pattern('branch_name_pattern', 'starts_with', 'bots/'), {}, 'must start with `bots/`'],
  [pattern('branch_name_pattern', 'contains', 'agent', true), {}, 'must not contain `agent`'],
  [pattern('commit_author_email_pattern', 'ends_with', '@acme.test'), {}, author.email],
  [CONVENTIONAL, {}, '`commit_template`'],
  [CONVENTIONAL, { template: TEMPLATE, kind: 'docs' }, '`commit_template`'],
  [SIGN_OFF, {}, 'must contain `Signed-off-by:`'],
])('%j refuses a push with %j', (rule, push, words) => {
  expect(broken(rule, push)).toEqual([expect.stringContaining(words)]);
});

test.each([
  [{ type: 'creation' }, { isNew: false }],
  [{ type: 'pull_request' }, {}],
  [{ type: 'required_linear_history' }, {}],
  [{ type: 'a_rule_of_the_future' }, {}],
  [{ type: 'branch_name_pattern', parameters: { operator: 'rhymes_with' } }, {}],
  [pattern('branch_name_pattern', 'starts_with', 'bots/'), { isNew: false }],
  [pattern('branch_name_pattern', 'regex', '(?i)[[:digit:]]\\z'), {}],
  [pattern('branch_name_pattern', 'regex', '^(a+)+$'), { branch: `${'a'.repeat(60)}!` }],
  [pattern('commit_message_pattern', 'ends_with', '#7'), {}],
  [CONVENTIONAL, { template: TEMPLATE }],
  [SIGN_OFF, { template: TEMPLATE }],
])('%j is not known to refuse a push with %j', (rule, push) => {
  expect(broken(rule, push)).toEqual([]);
});
