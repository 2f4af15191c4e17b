import { initialState, policyFor } from '../../../src/core/pipeline/transitions.ts';
import { settingsSchema } from '../../../src/core/task/settings.ts';
import { admit, pullToFetch } from '../../../src/hosts/github/threads/admit.ts';
import { parseRequest } from '../../../src/hosts/github/threads/request.ts';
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
  const onIssue = { number: 1, issue: 1, pull: null, base: null, waived: [] };
  return { id: 't', brief, settings, origin: { ...onIssue, ...origin }, state: { ...initial, stops: 1, ...state } };
}

function decide(intent, overrides, facts) {
  return admit(request(intent, overrides), {
    history: [],
    pull: null,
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
