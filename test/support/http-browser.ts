/** As much of a browser as signing in takes: it keeps cookies by host, follows redirects and sends forms. */
export class Browser {
  #jars = new Map();

  constructor(origin) {
    this.origin = origin;
  }

  cookies(url = this.origin) {
    const { host } = new URL(url);
    if (!this.#jars.has(host)) this.#jars.set(host, new Map());
    return this.#jars.get(host);
  }

  /** One request. */
  async send(path, { headers, ...init } = {}) {
    const url = new URL(path, this.origin);
    const jar = this.cookies(url);
    const cookie = [...jar].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(url, { ...init, headers: { cookie, ...headers }, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    const location = response.headers.get('location');
    const next = location && new URL(location, url).href;
    return { status: response.status, headers: response.headers, text: await response.text(), url, next };
  }

  async open(path, init) {
    const page = await this.send(path, init);
    return page.next ? this.open(page.next) : page;
  }

  post(path, fields, headers = {}) {
    return this.open(path, { method: 'POST', body: new URLSearchParams(fields), headers });
  }

  signInWithToken(token, headers) {
    return this.post('/dashboard/sign-in', { token }, headers);
  }

  signInWithGitHub(github, login, next = '/dashboard') {
    this.cookies(github.url).set('dotcom_user', login);
    return this.open(`/dashboard/sign-in/github?${new URLSearchParams({ next })}`);
  }
}

export const hiddenFields = ({ text }) =>
  Object.fromEntries([...text.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map((found) => found.slice(1)));
