// The fake GitHub: routing, authorisation and injected faults.
import { listen, readBody, sendJson } from '../http.ts';
import { actionRoutes } from './actions.ts';
import { appRoutes } from './app.ts';
import { Auth, authorise } from './auth.ts';
import { APP, account, nextId, PERMISSIONS, Reply, refusal } from './basics.ts';
import { checkRoutes } from './checks.ts';
import { contentRoutes } from './contents.ts';
import { gitDataRoutes } from './git-data.ts';
import { graphqlRoutes } from './graph.ts';
import { issueRoutes } from './issue-routes.ts';
import * as accountJson from './json/accounts.ts';
import { Lag } from './lag.ts';
import { OAUTH_PATH, OAuth, userRoutes } from './oauth.ts';
import { toReply } from './paging.ts';
import { pullRoutes } from './pulls.ts';
import { confirmManifest, NEW_APP_PATH, registrationRoutes } from './registration.ts';
import { reviewRoutes } from './reviews.ts';
import { restMismatches } from './schemas/rest.ts';
import { searchRoutes } from './search.ts';
import { selftestRoutes } from './selftest-routes.ts';
import { GIT_PATH, serveGit } from './smart-http.ts';
import { UPLOAD_PATH, Uploads } from './uploads.ts';
import { Webhooks } from './webhooks.ts';

export const ROUTES = [
  appRoutes,
  registrationRoutes,
  userRoutes,
  reviewRoutes,
  issueRoutes,
  pullRoutes,
  checkRoutes,
  actionRoutes,
  gitDataRoutes,
  contentRoutes,
  searchRoutes,
  selftestRoutes,
  graphqlRoutes,
].flat();

export class GitHub {
  lag = new Lag();
  auth = new Auth(this.lag);
  oauth = new OAuth();
  hooks = new Webhooks();
  uploads = new Uploads(this);
  manifestCodes = new Set();
  installations = [];
  repos = [];
  requests = [];
  /** The requests that the fake does not implement. */
  gaps = [];
  /** Functions of `(request, proceed)`; the first to return a Reply answers the request. */
  faults = [];
  /** Functions of a request that has taken effect, pushes included. The first to return a Reply replaces its answer. */
  afterwards = [];
  #mismatches = [];

  static async start(dir) {
    const github = new GitHub();
    const server = await listen((request, response) => github.#serve(request, response));
    return Object.assign(github, server, { dir, api: `${server.url}/api/v3` });
  }

  /** Returns and clears every departure from GitHub's schemas so far, by the client or by the fake GitHub. */
  takeMismatches() {
    return [...new Set([...this.#mismatches.splice(0), ...this.hooks.mismatches.splice(0)])];
  }

  install(login) {
    const installation = { id: nextId(), owner: account(login, 'Organization'), permissions: PERMISSIONS };
    this.installations.push(installation);
    const sender = accountJson.user(this, account('operator'));
    this.hooks.emit('installation', {
      action: 'created',
      installation: accountJson.installation(this, installation),
      repositories: [],
      sender,
    });
    return installation;
  }

  findRepo(owner, name) {
    const same = (one, other) => one.toLowerCase() === other.toLowerCase();
    return this.repos.find(
      (repo) => same(repo.owner.login, owner) && [repo.name, ...repo.formerNames].some((each) => same(each, name)),
    );
  }

  async #serve(request, response) {
    const url = new URL(request.url, this.url);
    const entry = { method: request.method, path: url.pathname, query: Object.fromEntries(url.searchParams) };
    let reply: Reply;
    try {
      reply = await this.#answer({ request, url, entry, bytes: await readBody(request) });
      for (const hook of this.afterwards) reply = (await hook(entry)) ?? reply;
    } catch (error) {
      if (!(error instanceof Reply))
        this.gaps.push(`${request.method} ${url.pathname} broke the fake GitHub: ${error.message}`);
      reply = error instanceof Reply ? error : refusal(500, error.message);
    }
    this.requests.push(Object.assign(entry, { status: reply.status, reply: reply.body }));
    if (entry.restPath) this.#mismatches.push(...restMismatches(entry));
    const headers = {
      'x-ratelimit-limit': '5000',
      'x-ratelimit-remaining': '4999',
      'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + 3600),
      ...(reply.status === 401 && { 'www-authenticate': 'Basic realm="GitHub"' }),
      ...reply.headers,
    };
    if (Buffer.isBuffer(reply.body)) response.writeHead(reply.status, headers).end(reply.body);
    else sendJson(response, reply.status, reply.body, headers);
  }

  #answer(call) {
    const { pathname } = call.url;
    if (UPLOAD_PATH.test(pathname)) return this.uploads.serve(call);
    if (NEW_APP_PATH.test(pathname)) return confirmManifest(this, call);
    if (OAUTH_PATH.test(pathname)) return this.oauth.serve(call);
    return GIT_PATH.test(pathname) ? serveGit(this, call) : this.#serveApi(call);
  }

  #serveApi({ request, url, bytes, entry }) {
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const byName = (_, id) => `/repos/${this.repos.find((repo) => repo.id === Number(id))?.fullName ?? 'no/such'}`;
    const path = url.pathname.replace(/^\/api\/v3(?=\/)/, '').replace(/^\/repositories\/(\d+)/, byName);
    const route =
      url.pathname.startsWith('/api/') && ROUTES.find((each) => each.method === method && each.pattern.test(path));
    if (!route) {
      this.gaps.push(`${method} ${url.pathname}`);
      throw refusal(404, 'Not Found');
    }
    const params = Object.fromEntries(
      Object.entries(route.pattern.exec(path).groups ?? {}).map(([key, value]) => [key, decodeURIComponent(value)]),
    );
    const repo = params.owner && this.findRepo(params.owner, params.name);
    const body = parse(bytes);
    Object.assign(entry, {
      repo,
      body: bytes.length ? body : undefined,
      restPath: url.pathname.startsWith('/api/v3/') && path,
    });
    const token = this.#admit(request, repo, route);

    const { query } = entry;
    const context = {
      ...params,
      github: this,
      repo,
      token,
      query,
      body,
      url,
      accept: request.headers.accept ?? '',
      sender: APP.bot,
    };
    const rendered = (json) => (context.accept.includes('.full') ? this.uploads.render(json) : json);
    const answer = () => this.lag.serve({ ...context, method, path }, () => route.handle(context));
    const proceed = () => toReply(rendered(answer()), method, url);
    for (const fault of this.faults) {
      const reply = fault({ repo, route: `${method} ${path}` }, proceed);
      if (reply) return reply;
    }
    return proceed();
  }

  /** Returns the caller's token, if it has one. Throws unless the caller may use the route. */
  #admit(request, repo, { method, needs }) {
    const [need] = needs;
    if (need === 'user') return this.oauth.identify(request.headers.authorization);
    const { app, token } = this.auth.identify(request.headers.authorization);
    if (need === 'app' && !app) throw refusal(401, 'A JSON web token could not be decoded');
    if (need === 'token' && !token) throw refusal(401, 'Requires authentication');
    if (!['app', 'token', 'nothing'].includes(need)) authorise(token, repo, needs, method === 'GET' ? 'read' : 'write');
    return token;
  }
}

function parse(bytes) {
  try {
    return bytes.length ? JSON.parse(bytes) : {};
  } catch {
    throw refusal(400, 'Problems parsing JSON');
  }
}
