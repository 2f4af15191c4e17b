// GitHub is eventually consistent. Each switch says for how many milliseconds something new is not yet seen.
import { ageOf, Counted, invalid, Reply, refusal } from './basics.ts';

const TOKEN_REFUSALS = [
  [401, 'Bad credentials'],
  [403, 'Resource not accessible by integration'],
  [404, 'Not Found'],
];
const LAGGING_PATH = /^\/(search|repos\/[^/]+\/[^/]+\/(issues|pulls|check-runs|actions|commits\/\w+\/check-runs))\b/;

export class Lag {
  /** A new token is refused, by the API and by git: with 401, then 403, then 404. */
  tokens = 0;
  /** A push is unknown to pull requests, to `refs/pull/<number>/head` and to the checks API. */
  refs = 0;
  /** A new record is left out of lists, and is not found by its id. So is a repository just added to an installation. */
  reads = 0;
  /** Called with a switch's name whenever it changes an answer. */
  onHit = (_name) => {};

  admit(token) {
    const age = Date.now() - token.mintedAt;
    if (age < this.tokens) throw this.#hit('tokens', refusal(...TOKEN_REFUSALS[Math.floor((age * 3) / this.tokens)]));
  }

  /** Answers an API request as a replica would. `answer` gives the current result. */
  serve({ method, path, repo, body, github }, answer) {
    this.#refuseEarly({ method, path, repo, body, github });
    const result = answer();
    if (method !== 'GET' || result instanceof Reply || !LAGGING_PATH.test(path)) return result;
    if (result instanceof Counted) return new Counted(result.key, this.#seen(result.items), result.more);
    if (Array.isArray(result)) return this.#seen(result);
    return /\/(issues|pulls)\/\d+$/.test(path) ? this.#earlier(repo, result) : result;
  }

  #refuseEarly({ method, path, repo, body, github }) {
    const isJustPushed = (matches) => repo?.pushes.some((push) => matches(push) && ageOf(push.id) < this.refs);
    const sha = body.head_sha ?? /\/commits\/(\w+)\/check-runs/.exec(path)?.[1];
    if (sha && isJustPushed(({ after }) => after === sha))
      throw this.#hit('refs', refusal(422, `No commit found for SHA: ${sha}`));
    if (method === 'POST' && path.endsWith('/pulls') && isJustPushed(({ ref }) => ref === `refs/heads/${body.head}`))
      throw this.#hit('refs', invalidHead());

    const [, number] = /\/(?:issues|pulls)\/(\d+)/.exec(path) ?? [];
    const [, id] = /\/(?:comments|reviews|check-runs|runs|jobs)\/(\d+)/.exec(path) ?? [];
    if ([repo?.issues[number - 1]?.id, Number(id)].some((each) => this.#isNew(each)))
      throw this.#hit('reads', refusal(404, 'Not Found'));
    const { owner, repo: name, number: asked } = body.variables ?? {};
    if (owner && name && this.#isNew(github.findRepo(owner, name)?.issues[asked - 1]?.id)) {
      const message = `Could not resolve to an issue or pull request with the number of ${asked}.`;
      throw this.#hit('reads', new Reply(200, { data: null, errors: [{ type: 'NOT_FOUND', message }] }));
    }
    const isJustAdded = (each) => body.repository_ids?.includes(each.id) && Date.now() - each.addedAt < this.reads;
    if (github.repos.some(isJustAdded))
      throw this.#hit('reads', invalid('There is at least one repository that does not exist or is not accessible.'));
  }

  /** An issue without its newest labels, or a pull request at its earlier head. */
  #earlier(repo, json) {
    const { events, head } = repo.issue(json.number);
    const added = events.filter(({ id, event }) => event === 'labeled' && this.#isNew(id));
    const labels = json.labels.filter(({ name }) => !added.some(({ more }) => more.label.name === name));
    const shown = added.length > 0 ? this.#hit('reads', { ...json, labels }) : json;
    const isBehind = json.head && head.shown && head.shown !== head.sha;
    return isBehind ? this.#hit('refs', { ...shown, head: { ...json.head, sha: head.shown } }) : shown;
  }

  #seen(items) {
    const seen = items.filter(({ id }) => !this.#isNew(id));
    return seen.length < items.length ? this.#hit('reads', seen) : seen;
  }

  #isNew(id) {
    return ageOf(id) < this.reads;
  }

  #hit(name, answer) {
    this.onHit(name);
    return answer;
  }
}

const invalidHead = () =>
  refusal(422, 'Validation Failed', { errors: [{ resource: 'PullRequest', field: 'head', code: 'invalid' }] });
