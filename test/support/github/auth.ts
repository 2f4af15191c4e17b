// The App's key, its JSON Web Tokens, and installation tokens.
import { generateKeyPairSync, randomBytes, verify } from 'node:crypto';
import { APP, demand, refusal } from './basics.ts';

const LEVELS = { read: 1, write: 2 };
const random = (bytes) => randomBytes(bytes).toString('base64url');

export class Auth {
  keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  privateKey = this.keys.privateKey.export({ type: 'pkcs1', format: 'pem' });
  tokens = new Map();

  constructor(lag) {
    this.lag = lag;
  }

  mint(installation, { repos, permissions = installation.permissions }) {
    for (const [name, level] of Object.entries(permissions)) {
      demand(
        LEVELS[level] <= LEVELS[installation.permissions[name]],
        `The permissions requested are not granted to this installation: ${name}`,
      );
    }
    const text = `${['ghs', APP.id, random(27)].join('_')}.${random(180)}.${random(170)}`;
    const token = {
      text,
      installation,
      repos,
      permissions: { ...permissions, metadata: 'read' },
      mintedAt: Date.now(),
      expires: Date.now() + 3_600_000,
    };
    this.tokens.set(text, token);
    return token;
  }

  expire(installation) {
    for (const token of this.tokens.values()) if (token.installation === installation) token.expires = 0;
  }

  /** Returns `{ app: true }`, `{ token }`, or `{}` for nobody. Throws on invalid credentials. */
  identify(header) {
    if (!header) return {};
    const [scheme, value = ''] = header.split(' ');
    const text = /^basic$/i.test(scheme) ? Buffer.from(value, 'base64').toString().split(':')[1] : value;
    const token = this.tokens.get(text);
    if (token) this.lag.admit(token);
    if (token?.expires > Date.now()) return { token };
    if (/^bearer$/i.test(scheme) && this.#isOurJwt(text)) return { app: true };
    throw refusal(401, 'Bad credentials');
  }

  #isOurJwt(text) {
    const [head, claims, signature = ''] = text.split('.');
    if (!verify('sha256', Buffer.from(`${head}.${claims}`), this.keys.publicKey, Buffer.from(signature, 'base64url')))
      return false;
    const { iss, exp } = JSON.parse(Buffer.from(claims, 'base64url'));
    const left = exp - Date.now() / 1000;
    return [String(APP.id), `client-${APP.id}`].includes(String(iss)) && left > 0 && left <= 605;
  }
}

export const reaches = (token, repo) =>
  Boolean(token) && token.installation === repo.installation && (token.repos?.includes(repo) ?? true);

/** Forks are public. Any other repository exists only for a token that reaches it. */
export function authorise(token, repo, needs, level) {
  if (repo?.parent && level === 'read') return;
  if (!repo || (!repo.parent && !reaches(token, repo))) throw refusal(404, 'Not Found');
  if (token?.installation.suspended) throw refusal(403, 'This installation has been suspended');
  if (repo.archived && level === 'write') throw refusal(403, 'Repository was archived so is read-only.');
  const allowed = reaches(token, repo) && needs.some((name) => LEVELS[token.permissions[name]] >= LEVELS[level]);
  if (!allowed) throw refusal(403, 'Resource not accessible by integration');
}
