// GitHub as one story sees it: its own repositories, and the traffic since it began.
import { calculator } from '../fixtures/calculator.ts';
import { go, python, rust, shell } from '../fixtures/ecosystems.ts';
import { nextId } from '../github/basics.ts';
import { Repo } from './repo.ts';

const FIXTURES = { calculator, go, python, rust, shell };

export class Site {
  repos = [];
  #earlier;

  constructor(server) {
    Object.assign(this, { server, hooks: server.hooks });
    this.#earlier = server.requests.length;
  }

  /** The first repository; most stories have no other. */
  get repo() {
    return this.repos[0];
  }

  get requests() {
    return this.server.requests.slice(this.#earlier);
  }

  /**
   * `repo` is a fixture or the name of one. Also: more `files`, `config` (the text of agent.yml), `name`, `owner`,
   * `defaultBranch`, `empty` for no commit at all, and `beside`, a repository whose installation it shares.
   */
  createRepo({ repo = 'calculator', owner = `acme-${nextId()}`, beside, ...options } = {}) {
    const fixture = typeof repo === 'string' ? FIXTURES[repo] : repo;
    if (!fixture) throw new Error(`No fixture is called ${repo}; there are ${Object.keys(FIXTURES).join(', ')}`);
    const installation = beside?.record.installation ?? this.server.install(owner);
    this.repos.push(new Repo(this.server, { fixture, installation, ...options }));
    return this.repos.at(-1);
  }
}
