// A real bare repository on disk: the one source of truth for refs, commits and files.
import fs from 'node:fs';
import path from 'node:path';
import { git, signedBy } from '../shell.ts';

const STATUSES = { A: 'added', D: 'removed', M: 'modified', T: 'changed' };
const CONFIG =
  '[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n[receive]\nhideRefs = refs/pull\nautogc = false\n';

export class BareRepository {
  #commits = new Map();

  constructor(dir, defaultBranch) {
    this.dir = dir;
    fs.mkdirSync(dir, { recursive: true });
    this.run(['init', '--quiet', '--bare', '--template=', '--initial-branch', defaultBranch]);
    fs.appendFileSync(path.join(dir, 'config'), CONFIG);
  }

  run(args, options) {
    return git(this.dir, args, options);
  }

  /** Like `run`, but returns undefined when git fails. */
  attempt(args, options) {
    try {
      return this.run(args, options);
    } catch {
      return undefined;
    }
  }

  refs() {
    const lines = this.run(['for-each-ref', '--format=%(refname) %(objectname)']).split('\n').filter(Boolean);
    return new Map(lines.map((line) => line.split(' ')));
  }

  resolve = (name, type = 'commit') =>
    this.attempt(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{${type}}`]);
  read = (ref, file) => this.attempt(['cat-file', 'blob', `${ref}:${file}`], { raw: true });
  contains = (tip, sha) => this.attempt(['merge-base', '--is-ancestor', sha, tip]) !== undefined;
  mergeBase = (one, other) => this.attempt(['merge-base', one, other]);
  between = (from, to) =>
    this.run(['rev-list', '--reverse', `${from}..${to}`])
      .split('\n')
      .filter(Boolean);
  writeBlob = (content) => this.run(['hash-object', '-w', '--stdin'], { input: content });

  commit(sha) {
    if (!this.#commits.has(sha)) {
      const format = ['%T', '%P', '%an', '%ae', '%aI', '%cn', '%ce', '%cI', '%B'].join('%x00');
      const [tree, parents, ...rest] = this.run(['show', '--no-patch', `--format=${format}`, sha]).split('\0');
      const person = ([name, email, date]) => ({ name, email, date });
      this.#commits.set(sha, {
        tree,
        parents: parents.split(' ').filter(Boolean),
        author: person(rest),
        committer: person(rest.slice(3)),
        message: rest[6],
      });
    }
    return this.#commits.get(sha);
  }

  entries(treeish, recursive) {
    const listing = this.attempt(['ls-tree', '-z', '--long', ...(recursive ? ['-r', '-t'] : []), treeish]);
    return listing
      ?.split('\0')
      .filter(Boolean)
      .map((line) => {
        const [, mode, type, sha, size, file] = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)$/s.exec(line);
        return { path: file, mode, type, sha, ...(type === 'blob' && { size: Number(size) }) };
      });
  }

  changes(from, to) {
    const listing = this.run(['diff', '--raw', '-z', '--no-abbrev', '--no-renames', from, to]);
    // A file whose type changes has two diffs under one heading.
    const diffs = Object.values(
      Object.groupBy(this.run(['diff', '--no-renames', from, to]).split(/\n(?=diff --git )/), (diff) =>
        diff.split('\n', 1),
      ),
    );
    return [...listing.matchAll(/:\d+ \d+ \w+ (\w+) (\w)\0([^\0]+)/g)].map(([, sha, letter, filename], i) => {
      const patch = /^@@.*/ms.exec(diffs[i].join('\n'))?.[0];
      const [additions, deletions] = [/^\+/gm, /^-/gm].map((sign) => patch?.match(sign)?.length ?? 0);
      return { sha, filename, status: STATUSES[letter], additions, deletions, changes: additions + deletions, patch };
    });
  }

  /** Entries are `{ path, mode, sha }`; a null sha deletes. */
  writeTree(base, entries) {
    const env = { GIT_INDEX_FILE: path.join(this.dir, 'scratch-index') };
    this.run(['read-tree', base ?? '--empty'], { env });
    const flat = entries.flatMap((entry) =>
      entry.type === 'tree' && entry.sha
        ? this.entries(entry.sha, true)
            .filter((inner) => inner.type !== 'tree')
            .map((inner) => ({ ...inner, path: `${entry.path}/${inner.path}` }))
        : entry,
    );
    const input = flat
      .map(({ path: file, mode = '100644', sha }) => `${sha ? `${mode} ${sha}` : `0 ${'0'.repeat(40)}`}\t${file}\0`)
      .join('');
    this.run(['update-index', '-z', '--index-info'], { input, env });
    return this.run(['write-tree'], { env });
  }

  writeCommit({ tree, parents, message, author }) {
    const args = ['commit-tree', tree, ...parents.flatMap((sha) => ['-p', sha])];
    return this.run(args, { input: message, env: signedBy(author.name, author.email) });
  }

  /** A commit that changes `files` (null deletes one). No ref moves. */
  commitFiles(parent, files, message, name) {
    const stored = new Map(
      [...new Set(Object.values(files))].map((content) => [content, content === null ? null : this.writeBlob(content)]),
    );
    const entries = Object.entries(files).map(([file, content]) => ({ path: file, sha: stored.get(content) }));
    return this.writeCommit({
      tree: this.writeTree(parent, entries),
      parents: parent ? [parent] : [],
      message,
      author: { name },
    });
  }

  /** A merge commit, or undefined on a conflict. */
  merge(into, from, message, name) {
    const tree = this.attempt(['merge-tree', '--write-tree', into, from]);
    return tree && this.writeCommit({ tree, parents: [into, from], message, author: { name } });
  }
}
