// Reading GitHub's descriptions and compiling their schemas would cost every test file seconds, so it is done once.
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));
/** All that decides what is kept, besides its key. */
const INPUTS = ['package-lock.json', 'test/support/github/schemas/description.ts'];

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);
const edition = digest(INPUTS.map((file) => fs.readFileSync(path.join(ROOT, file), 'utf8')).join());
const FOLDER = path.join(ROOT, 'node_modules/.cache', `github-schemas-${edition}`);

/** Gives the text that `make` gave for this key, in this process or an earlier one. */
export function cached(key, make) {
  const file = path.join(FOLDER, digest(JSON.stringify(key)));
  if (!fs.existsSync(file)) {
    // Another test file may be reading it already.
    const aside = `${file}-${randomUUID()}`;
    fs.mkdirSync(FOLDER, { recursive: true });
    fs.writeFileSync(aside, make());
    fs.renameSync(aside, file);
  }
  return fs.readFileSync(file, 'utf8');
}
