// Ids, accounts, replies and refusals: what every part of the fake GitHub uses.
let lastId = 1000;
const issuedAt = new Map();
export function nextId() {
  issuedAt.set(++lastId, Date.now());
  return lastId;
}
/** The milliseconds since the record with this id was made. */
export const ageOf = (id) => Date.now() - (issuedAt.get(id) ?? 0);
export const now = () => new Date().toISOString().replace(/\.\d+Z$/, 'Z');
export const ZERO_SHA = '0'.repeat(40);

const accounts = new Map();
export function account(login, type = login.endsWith('[bot]') ? 'Bot' : 'User') {
  if (!accounts.has(login)) accounts.set(login, { id: nextId(), login, type });
  return accounts.get(login);
}

export const APP = { id: 4242, slug: 'redgreen', bot: account('redgreen[bot]') };
export const ACTIONS = { id: 15368, slug: 'github-actions', bot: account('github-actions[bot]') };
export const PERMISSIONS = {
  metadata: 'read',
  contents: 'write',
  issues: 'write',
  pull_requests: 'write',
  checks: 'write',
  statuses: 'write',
  actions: 'write',
  merge_queues: 'read',
};

/** A response with its own status or headers. It may be returned or thrown. */
export class Reply {
  constructor(status, body, headers = {}) {
    Object.assign(this, { status, body, headers });
  }
}

export const ok = (body) => new Reply(200, body);
export const noContent = () => new Reply(204);
export const refusal = (status, message, more, headers) =>
  new Reply(
    status,
    { message, documentation_url: 'https://docs.github.com/rest', ...more, status: String(status) },
    headers,
  );
export const invalid = (message) =>
  refusal(422, 'Validation Failed', { errors: [{ code: 'custom', resource: 'Request', message }] });

export function found(thing) {
  if (thing === undefined || thing === null) throw refusal(404, 'Not Found');
  return thing;
}

export function demand(condition, message) {
  if (!condition) throw invalid(message);
}

export const byId = (list, id) => found(list.find((item) => String(item.id) === String(id)));
export const demandFits = (body) =>
  demand((body ?? '').length <= 65536, 'body is too long (maximum is 65536 characters)');

/** A list that GitHub wraps in an object with a `total_count`. */
export class Counted {
  constructor(key, items, more) {
    Object.assign(this, { key, items, more });
  }
}

/** Turns `{ 'GET /issues/:number': handler }` into routes. `:name` is one segment, `*name` any number. */
export function routes(needs, table, prefix = '/repos/:owner/:name') {
  return Object.entries(table).map(([key, handle]) => {
    const [method, path = ''] = key.split(' ');
    const pattern = (prefix + path).replace(/:(\w+)/g, '(?<$1>[^/]+)').replace(/\*(\w+)/g, '(?<$1>.*)');
    return { method, pattern: new RegExp(`^${pattern}/?$`), needs: [needs].flat(), handle };
  });
}

export function remove(list, item) {
  list.splice(list.indexOf(item), 1);
  return noContent();
}

export const inState = (query) => (item) => query.state === 'all' || item.state === (query.state ?? 'open');
export const ordered = (items, { direction }, usual = 'desc') =>
  (direction ?? usual) === 'desc' ? items.toReversed() : items;
