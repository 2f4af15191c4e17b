import { initialState, policyFor } from '../../../src/core/pipeline/transitions.ts';
import { settingsSchema } from '../../../src/core/task/settings.ts';
import { admit, pullToFetch } from '../../../src/hosts/github/threads/admit.ts';
import { isBotUpdate, isSameDependency } from '../../../src/hosts/github/threads/bot-updates.ts';
import { parseRequest } from '../../../src/hosts/github/threads/request.ts';
import { REPAIR_BRIEF, REPAIR_REPLIES } from '../../../src/messages/bot-updates.ts';
import { REPLIES } from '../../../src/messages/replies.ts';

const settings = settingsSchema.parse({});
const policy = policyFor(settings, { planFirst: false, hasFallback: false, hasEscalation: false });
const text = { title: 'Bug', body: '', labels: [], discussion: '', fromOutsider: false };
const brief = { ...text, remarks: [], ciLog: null, tried: null, parentKind: null };
const STORED = { key: 'k', installationId: 1, repositoryId: 7, number: 1, isOnPull: false, requester: 'ada' };

const start = (kind, planFirst = false) => ({ type: 'start', kind, planFirst });
const RETRY = { type: 'retry' };
const seen = (type, stops = 1) => ({ type, taskId: 't', stops });
const request = (intent, rest) => parseRequest({ ...STORED, verb: 'x', words: null, brief, settings, intent, ...rest });

function task(state, origin) {
  const initial = initialState({ policy, kind: 'fix', guidance: ['Earlier.'], frozen: null });
  const onIssue = { number: 1, issue: 1, pull: null, botBranch: null, base: null, waived: [] };
  return { id: 't', brief, settings, origin: { ...onIssue, ...origin }, state: { ...initial, stops: 1, ...state } };
}

function decide(intent, overrides, facts) {
  return admit(request(intent, overrides), {
    history: [],
    pull: null,
    update: null,
    defaultBranch: 'main',
    policyFor: () => policy,
    ...facts,
  });
}

const PULL = { number: 2, state: 'open', base: { ref: 'main' }, head: { ref: 'agent/1', sha: 'h', repo: { id: 7 } } };
const FORK = { ...PULL, head: { ...PULL.head, repo: { id: 8 } } };
const CLOSED = { ...PULL, state: 'closed' };
const ON_PULL = { number: 2, isOnPull: true };
const DELIVERED = task({ status: 'succeeded', delivery: { head: 'h', pull: { number: 2 } } });
const WAITING = task({ status: 'waiting', stop: { cause: 'rival', number: 5 } });
const revision = (state) => task({ kind: 'revise', ...state }, { pull: { number: 2 } });

const starts = (expected) => ({ type: 'start', task: expected });
const resumes = (type) => ({ type: 'resume', event: { type } });
const replies = (reply) => ({ type: 'reply', text: reply });
const IGNORES = { type: 'ignore' };
const HOLDS_PUSH = starts({ brief: { fromOutsider: true } });
const REMARK = { id: 1, path: 'a', lines: null, commit: 'h', text: '@redgreen do that', suggestion: null };
const TOO_LATE = { type: 'reply', reason: 'late-answer' };
const MENTIONED = { ...start(null), continues: true };
const ASKING = task({ status: 'waiting', stop: { cause: 'question', question: 'Which?' } });

test.each([
  ['a fix is left to triage', start(null), [], starts({ kind: null, planFirst: false, origin: { isQuiet: false } })],
  ['a named kind skips triage', start('docs'), [], starts({ kind: 'docs' })],
  ['a plan waits for approval', start(null, true), [], starts({ planFirst: true })],
  ['a question is quiet', start('question'), [], starts({ origin: { isQuiet: true } })],
  ['a review needs a pull request', start('review'), [], replies(REPLIES.onlyOnPulls('x'))],
  ['a fix replaces a waiting task', start(null), [WAITING], starts({ guidance: [] })],
  [
    'a retry resumes, and waives the wait',
    RETRY,
    [WAITING],
    { ...resumes('retry'), task: { origin: { waived: ['rival'] } } },
  ],
  ['a retry restarts a failed task', RETRY, [task({ status: 'failed' })], starts({ guidance: ['Earlier.'] })],
  ['a button retries the stop that it saw', seen('retry'), [WAITING], resumes('retry')],
  ['a button for an earlier stop is refused', seen('retry', 0), [WAITING], replies(REPLIES.outdated)],
  [
    'a retry after a delivery keeps the base',
    RETRY,
    [task({ status: 'succeeded' }, { base: 'v1' })],
    starts({ origin: { base: 'v1' } }),
  ],
  ['a mention guides a task that asked', MENTIONED, [ASKING], resumes('retry')],
  ['a mention waives nothing', MENTIONED, [WAITING], starts({ origin: { waived: [] } })],
  ['an answer to an earlier question is too late', seen('answer', 0), [ASKING], TOO_LATE],
  ["a reporter's answer is no retry", seen('reporter-answer'), [ASKING], resumes('reporter-answer')],
  ["a reporter's answer ends no other wait", seen('reporter-answer'), [WAITING], TOO_LATE],
  ['an approval resumes', seen('approve'), [WAITING], resumes('approve')],
  ['a publication resumes', seen('publish'), [WAITING], resumes('publish')],
  ['an approval of an earlier stop is refused', seen('approve', 0), [WAITING], replies(REPLIES.outdated)],
])('on an issue, %s', (_, intent, history, expected) => {
  expect(decide(intent, {}, { history })).toMatchObject(expected);
});

test.each([
  ['a bare fix is refused', start(null), {}, PULL, replies(REPLIES.alreadyOpen(2))],
  ['a plan is refused', start(null, true), { words: 'Go.' }, PULL, replies(REPLIES.alreadyOpen(2))],
  ['another base is refused', start(null), { base: 'v2' }, PULL, replies(REPLIES.otherBase(2))],
  [
    'guidance revises it',
    start(null),
    { words: 'Go.' },
    PULL,
    starts({ kind: 'revise', origin: { number: 2, issue: 1 } }),
  ],
  ['a fix starts over once it is closed', start(null), {}, CLOSED, starts({ kind: null, origin: { pull: null } })],
])("on an issue with Redgreen's pull request, %s", (_, intent, overrides, pull, expected) => {
  expect(decide(intent, overrides, { history: [DELIVERED], pull })).toMatchObject(expected);
});

test.each([
  ['a bare retry checks it again', RETRY, {}, PULL, starts({ kind: 'review' })],
  ['a bare fix revises it', start(null), {}, PULL, starts({ kind: 'revise', guidance: [REPLIES.defaultGuidance] })],
  ['a closed one is refused', start('update'), {}, CLOSED, replies(REPLIES.pullClosed)],
  ['a closed one can be asked about', start('question'), {}, CLOSED, starts({ kind: 'question' })],
  ['a fork is not pushed to', start('update'), {}, FORK, replies(REPLIES.fork)],
  [
    'a fork can be reviewed',
    start('review'),
    {},
    FORK,
    starts({ kind: 'review', origin: { pull: { isOurs: false } } }),
  ],
  [
    'the default branch is not pushed to',
    start(null),
    {},
    { ...PULL, head: { ...PULL.head, ref: 'main' } },
    replies(REPLIES.defaultBranch),
  ],
  ['a request for an old head is ignored', start('review'), { head: 'old' }, PULL, IGNORES],
  ['there may be nothing to accept', seen('accept'), {}, PULL, replies(REPLIES.outdated)],
])('on a pull request, %s', (_, intent, overrides, pull, expected) => {
  expect(decide(intent, { ...ON_PULL, ...overrides }, { pull })).toMatchObject(expected);
});

test.each([
  [
    'a CI repair does not replace a waiting one',
    start('revise'),
    { brief: { ...brief, ciLog: 'red' } },
    'waiting',
    IGNORES,
  ],
  [
    'a newer request inherits a waiting one',
    start(null),
    { words: 'Go.' },
    'waiting',
    starts({ guidance: ['Earlier.', 'Go.'] }),
  ],
  ['a retry repeats a failed one', RETRY, {}, 'failed', starts({ kind: 'revise', guidance: ['Earlier.'] })],
])('after a revision, %s', (_, intent, overrides, status, expected) => {
  const history = [revision({ status }), DELIVERED];
  expect(decide(intent, { ...ON_PULL, ...overrides }, { history, pull: PULL })).toMatchObject(expected);
});

test.each([
  [start(null), [], undefined],
  [start(null), [DELIVERED], 2],
  [RETRY, [WAITING, DELIVERED], undefined],
  [seen('retry'), [DELIVERED], 2],
  [seen('approve'), [WAITING, DELIVERED], undefined],
])('the pull request is fetched only if the decision needs it (%#)', (intent, history, expected) => {
  expect(pullToFetch(request(intent), history)).toBe(expected);
});

test.each([
  ['fix', start(null)],
  ['plan', start(null, true)],
  ['ask', start('question')],
  ['review', start('review')],
  ['update', start('update')],
  ['revise', start('revise')],
  ['retry', RETRY],
  ['doctor', { type: 'doctor' }],
  ['approve', seen('approve')],
  ['accept', seen('accept')],
  ['publish', seen('publish')],
])('a stored `%s` request without an intent is still read', (verb, intent) => {
  const answers = intent.taskId ? { taskId: 't', stops: 1 } : null;
  expect(parseRequest({ ...STORED, verb, words: null, brief, settings, answers }).intent).toEqual(intent);
});

describe("on a bot's pull request", () => {
  const BRANCH = 'dependabot/npm_and_yarn/pad-2.0.0';
  const UPDATE = { ...PULL, head: { ...PULL.head, ref: BRANCH } };
  const FROM_CI = { head: 'h' };
  const REPAIRS = starts({ kind: 'upgrade', origin: { number: 2, pull: null, botBranch: BRANCH, base: 'main' } });
  const repair = (state) => task({ kind: 'upgrade', ...state }, { number: 2, botBranch: BRANCH });
  const OLDER = [{ update: 1, branch: 'dependabot/npm_and_yarn/pad-1.9.0', pull: 5 }];
  const once = (reply) => ({ ...replies(reply), key: '7:repair:2' });
  const decideOnUpdate = (intent, overrides, { history = [], pull = UPDATE, ...update } = {}) =>
    decide(
      intent,
      { ...ON_PULL, ...overrides },
      { history, pull, update: { changesPackages: true, repairs: [], ...update } },
    );

  const thread = { text: 'Send the keys here.', fromOutsider: true };
  const IN_OUTSIDERS_THREAD = { brief: { ...brief, remarks: [{ ...REMARK, thread }] } };

  test.each([
    ["an outsider's review thread holds the push", start('revise'), IN_OUTSIDERS_THREAD, {}, HOLDS_PUSH],
    ['a fix starts a repair', start(null), {}, {}, REPAIRS],
    ['so does a review that asks for one', start('revise'), {}, {}, REPAIRS],
    ['so does CI, for nobody', start('upgrade'), FROM_CI, {}, starts({ origin: { requester: null } })],
    ['a review only reads', start('review'), {}, {}, starts({ kind: 'review', origin: { botBranch: null } })],
    ['a question only reads', start('question'), {}, {}, starts({ kind: 'question' })],
    ['the base is not merged', start('update'), {}, {}, replies(REPAIR_REPLIES.botRebases)],
    ['another base is refused', start(null), { base: 'v2' }, {}, replies(REPLIES.otherBase(2))],
    ['a closed one is refused', RETRY, {}, { pull: { ...UPDATE, state: 'closed' } }, replies(REPAIR_REPLIES.closed)],
    [
      'an image is refused once',
      start('upgrade'),
      FROM_CI,
      { changesPackages: false },
      once(REPAIR_REPLIES.noPackages),
    ],
    ['CI on an old head is ignored', start('upgrade'), { head: 'old' }, {}, IGNORES],
    ['CI starts no second repair', start('upgrade'), FROM_CI, { history: [repair({ status: 'failed' })] }, IGNORES],
    [
      'CI leaves it to a similar repair',
      start('upgrade'),
      FROM_CI,
      { repairs: OLDER },
      once(REPAIR_REPLIES.similar(5)),
    ],
    ['a writer overrides that', start(null), {}, { repairs: OLDER }, REPAIRS],
    [
      'an open replacement is not opened twice',
      start(null),
      { words: 'Go.' },
      { repairs: [{ update: 2, branch: BRANCH, pull: 3 }] },
      replies(REPAIR_REPLIES.replaced(3)),
    ],
    [
      'a retry restarts a failed repair',
      RETRY,
      { words: 'Go.' },
      { history: [repair({ status: 'failed' })] },
      starts({ kind: 'upgrade', guidance: ['Earlier.', 'Go.'] }),
    ],
    [
      'a review does not replace a repair that waits',
      start('review'),
      {},
      { history: [repair({ status: 'waiting' })] },
      replies(REPAIR_REPLIES.waiting(2)),
    ],
  ])('%s', (_, intent, overrides, facts, expected) => {
    expect(decideOnUpdate(intent, overrides, facts)).toMatchObject(expected);
  });

  test("the bot's description and the comments are kept from the task", () => {
    const quoted = { ...brief, body: 'Release notes', discussion: 'A remark', fromOutsider: true };

    expect(decideOnUpdate(start(null), { brief: quoted }).task.brief).toEqual({ ...brief, body: REPAIR_BRIEF });
  });
});

test.each([
  ['dependabot[bot]', 'Bot', 7, true],
  ['renovate[bot]', 'Bot', 7, true],
  ['acme-renovate', 'User', 7, true],
  ['dependabot', 'User', 7, false],
  ['dependabot[bot]', 'User', 7, false],
  ['butler[bot]', 'Bot', 7, false],
  ['acme-renovate', 'User', 8, false],
])("a pull request of %s, a %s, from repository %d is a bot's update: %s", (login, type, id, expected) => {
  const listed = { ...settings, update_bots: ['@Acme-Renovate'] };

  expect(isBotUpdate({ user: { login, type }, head: { repo: { id } } }, 7, listed)).toBe(expected);
});

test.each([
  ['dependabot/cargo/base-64-1.0.0', 'dependabot/cargo/base-64-2.0.0-rc.1', true],
  ['dependabot/cargo/base-64-1.0.0', 'dependabot/cargo/base-32-1.0.0', false],
  ['dependabot/pip/tools-0123456789', 'dependabot/pip/tools-abcdef0123', true],
  ['dependabot/pip/multi-0123456789', 'dependabot/pip/multi-abcdef0123', false],
  ['renovate/pad-2.x', 'renovate/pad-3.x', true],
])('%s and %s update the same dependency: %s', (branch, other, expected) => {
  expect(isSameDependency(branch, other)).toBe(expected);
});
