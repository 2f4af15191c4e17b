// Issues, labels and comments. People and the App go through the same functions,
// so the App gets webhooks about its own actions, as it does on GitHub.
import { demand, demandFits, nextId, now } from './basics.ts';
import * as threadJson from './json/threads.ts';

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#(\d+)/gi;
export const closedBy = (text) => [...(text ?? '').matchAll(CLOSING)].map((match) => Number(match[1]));

export function announce(repo, sender, item, action, more) {
  if (item.head)
    repo.emit('pull_request', sender, {
      action,
      number: item.number,
      pull_request: threadJson.pull(repo, item),
      ...more,
    });
  else repo.emit('issues', sender, { action, issue: threadJson.issue(repo, item), ...more });
}

const note = (item, actor, event, rest) => item.events.push({ id: nextId(), event, actor, createdAt: now(), ...rest });

function crossReference(repo, sender, source) {
  for (const [, number] of (source.body ?? '').matchAll(/#(\d+)/g)) {
    const target = repo.issues[number - 1];
    if (target && !target.events.some((event) => event.source === source))
      note(target, sender, 'cross-referenced', { source });
  }
}

export function ensureLabel(repo, wanted) {
  const fields = typeof wanted === 'string' ? { name: wanted } : wanted;
  if (!repo.labels.some(({ name }) => name === fields.name)) repo.labels.push({ ...fields, id: nextId() });
  return repo.labels.find(({ name }) => name === fields.name);
}

export function openIssue(repo, sender, { title, body = null, labels = [] }, pullFields) {
  demand(title && [...String(title)].length <= 256, 'title is missing or too long (maximum is 256 characters)');
  demandFits(body);
  const item = {
    id: nextId(),
    number: repo.issues.length + 1,
    user: sender,
    title,
    body,
    state: 'open',
    createdAt: now(),
    labels: labels.map((name) => ensureLabel(repo, name)),
    assignees: [],
    comments: [],
    events: [],
    reactions: [],
    children: [],
    ...pullFields,
  };
  repo.issues.push(item);
  crossReference(repo, sender, item);
  announce(repo, sender, item, 'opened');
  for (const label of item.labels) labelled(repo, sender, item, 'labeled', label);
  return item;
}

export function editIssue(repo, sender, item, fields) {
  demandFits(fields.body);
  const edited = ['title', 'body'].filter((key) => fields[key] !== undefined && fields[key] !== item[key]);
  const changes = Object.fromEntries(edited.map((key) => [key, { from: item[key] ?? '' }]));
  for (const key of edited) item[key] = fields[key];
  item.updatedAt = now();
  if (changes.body) Object.assign(item, { editedAt: now(), editors: [...(item.editors ?? []), sender] });
  if (changes.title) item.renamers = [...(item.renamers ?? []), { by: sender, createdAt: now() }];
  crossReference(repo, sender, item);
  if (edited.length) announce(repo, sender, item, 'edited', { changes });
  if (fields.labels) setLabels(repo, sender, item, fields.labels);
  if (fields.state && fields.state !== item.state) setState(repo, sender, item, fields);
  return item;
}

function setState(repo, sender, item, { state, state_reason: reason, closer }) {
  const action = state === 'closed' ? 'closed' : 'reopened';
  if (state === 'closed') Object.assign(item, { state, closedAt: now(), stateReason: reason ?? 'completed' });
  else Object.assign(item, { state, closedAt: null, stateReason: 'reopened' });
  // REST's event has no `commit_id` when a pull request's body closes the issue. Only GraphQL names the closer.
  note(item, sender, action, { closer });
  announce(repo, sender, item, action);
}

function labelled(repo, sender, item, action, label) {
  note(item, sender, action, { more: { label: { name: label.name, color: 'ededed' } } });
  announce(repo, sender, item, action, { label: threadJson.label(repo, label) });
}

export function setLabels(repo, sender, item, names) {
  const before = item.labels;
  Object.assign(item, { labels: [...new Set(names.map((name) => ensureLabel(repo, name)))], updatedAt: now() });
  for (const label of before) if (!item.labels.includes(label)) labelled(repo, sender, item, 'unlabeled', label);
  for (const label of item.labels) if (!before.includes(label)) labelled(repo, sender, item, 'labeled', label);
  return item.labels.map((label) => threadJson.label(repo, label));
}

export function deleteIssue(repo, sender, item) {
  item.deleted = true;
  announce(repo, sender, item, 'deleted');
}

export function commented(repo, sender, comment, action, more) {
  repo.emit('issue_comment', sender, {
    action,
    issue: threadJson.issue(repo, comment.issue),
    comment: threadJson.comment(repo, comment),
    ...more,
  });
}

export function addComment(repo, sender, item, body) {
  demand(body, 'body cannot be blank');
  demandFits(body);
  const comment = { id: nextId(), issue: item, user: sender, body, firstBody: body, reactions: [], createdAt: now() };
  item.comments.push(comment);
  item.updatedAt = now();
  commented(repo, sender, comment, 'created');
  repo.onComment(comment);
  return comment;
}
