// Images and files that people attach: their addresses, and the signed links that rendered text has in their place.
import { randomUUID } from 'node:crypto';
import { nextId, Reply } from './basics.ts';

export const UPLOAD_PATH = /^\/(user-attachments\/(?:assets|files)|storage\/user\/1\/files)\/([\w-]+)(?:\/[^/]+)?$/;

export class Uploads {
  /** The `Authorization` header of every request for an upload. */
  credentials = [];
  #github;
  #files = new Map();
  #attached = new Map();

  constructor(github) {
    this.#github = github;
  }

  /** Returns the address that GitHub's editor would write into the text. */
  add(content, { isPrivate = false } = {}) {
    const id = randomUUID();
    this.#files.set(id, { content, isPrivate, token: randomUUID() });
    return `${this.#github.url}/user-attachments/assets/${id}`;
  }

  /** As `add`, for a file that is not an image. A private one has no signed link. */
  addFile(name, content, { isPrivate = false } = {}) {
    const id = String(nextId());
    if (!isPrivate) this.#attached.set(id, Buffer.from(content));
    return `${this.#github.url}/user-attachments/files/${id}/${name}`;
  }

  serve({ request, url }) {
    this.credentials.push(request.headers.authorization);
    const [, place, id] = UPLOAD_PATH.exec(url.pathname);
    if (this.#attached.has(id)) return new Reply(200, this.#attached.get(id));
    const file = this.#files.get(id);
    if (file && !file.isPrivate && !place.startsWith('storage'))
      return new Reply(302, {}, { location: this.#signed(id) });
    if (!file || url.searchParams.get('token') !== file.token) return new Reply(404, {});
    return new Reply(200, file.content);
  }

  /** Adds what the `full` media type does to an issue, a comment or a review, or to a list of them. */
  render(json) {
    if (Array.isArray(json)) return json.map((each) => this.render(each));
    const shown = [...this.#files.keys()].filter((id) => json.body?.includes(id));
    const tags = shown.map((id) => `<img src="${this.#signed(id).replaceAll('&', '&amp;')}" alt="">`);
    return { ...json, body_html: `<p>${tags.join('')}</p>` };
  }

  #signed(id) {
    return `${this.#github.url}/storage/user/1/files/${id}?v=1&token=${this.#files.get(id).token}`;
  }
}
