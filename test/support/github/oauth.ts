// A person authorising the App in a browser, and what their own token then shows.
import { createHash, randomBytes } from 'node:crypto';
import { APP, account, byId, Counted, found, ok, Reply, refusal, routes } from './basics.ts';
import * as accountJson from './json/accounts.ts';

export const OAUTH_PATH = /^\/login\/oauth\/(authorize|access_token)$/;

const random = () => randomBytes(18).toString('hex');

export class OAuth {
  clientId = `client-${APP.id}`;
  clientSecret = random();
  /** By their text. */
  tokens = new Map();
  #grants = new Map();

  serve({ request, url, bytes }) {
    return request.method === 'GET'
      ? this.#authorise(Object.fromEntries(url.searchParams), request.headers.cookie)
      : this.#exchange(Object.fromEntries(new URLSearchParams(bytes.toString())), request.headers.accept);
  }

  identify(header = '') {
    const token = this.tokens.get(header.split(' ')[1]);
    if (!token) throw refusal(401, 'Bad credentials');
    return token;
  }

  /** The cookie `dotcom_user` says who is at the browser. Without it, the person declines. */
  #authorise(query, cookie = '') {
    found(query.client_id === this.clientId || null);
    if (query.code_challenge && query.code_challenge_method !== 'S256') throw refusal(400, 'Only S256 is supported');
    const [login, code] = [/dotcom_user=([\w-]+)/.exec(cookie)?.[1], random()];
    if (login) this.#grants.set(code, { ...query, login });
    const answer = new URLSearchParams({ ...(login ? { code } : { error: 'access_denied' }), state: query.state });
    return new Reply(302, Buffer.alloc(0), { location: `${query.redirect_uri}?${answer}` });
  }

  /** As on GitHub, a refusal has status 200, and JSON comes only to a client that asks for it. */
  #exchange(form, accept = '') {
    const answer = this.#redeem(form);
    return ok(accept.includes('json') ? answer : Buffer.from(String(new URLSearchParams(answer))));
  }

  #redeem(form) {
    const isClient = form.client_id === this.clientId && form.client_secret === this.clientSecret;
    if (!isClient) return { error: 'incorrect_client_credentials' };
    const grant = this.#grants.get(form.code);
    this.#grants.delete(form.code);
    const challenge = form.code_verifier && createHash('sha256').update(form.code_verifier).digest('base64url');
    if (!grant || grant.code_challenge !== challenge) return { error: 'bad_verification_code' };
    if (grant.redirect_uri !== form.redirect_uri) return { error: 'redirect_uri_mismatch' };
    const text = ['ghu', random()].join('_');
    this.tokens.set(text, { login: grant.login });
    return { access_token: text, token_type: 'bearer', scope: '', expires_in: 28_800 };
  }
}

const visibleTo = (github, { login }, installation) =>
  github.repos.filter((repo) => repo.installation === installation && repo.permissionOf(login) !== 'none');

function withPermissions(repo, { login }) {
  const role = repo.permissionOf(login);
  return {
    ...accountJson.repository(repo),
    permissions: { admin: role === 'admin', push: role !== 'read', pull: true },
  };
}

export const userRoutes = routes(
  'user',
  {
    'GET /user': ({ github, token }) => accountJson.profile(github, account(token.login)),
    'GET /user/installations': ({ github, token }) => {
      const own = github.installations.filter((each) => visibleTo(github, token, each).length > 0);
      return new Counted(
        'installations',
        own.map((each) => accountJson.installation(github, each)),
      );
    },
    'GET /user/installations/:id/repositories': ({ github, token, id }) => {
      const repos = visibleTo(github, token, byId(github.installations, id));
      return new Counted(
        'repositories',
        repos.map((repo) => withPermissions(repo, token)),
      );
    },
  },
  '',
);
