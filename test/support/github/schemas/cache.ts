// Reading GitHub's descriptions and compiling their schemas would cost every test file seconds, so it is done once.
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));
/** A change to any of these files invalidates the cache. */
const INPUTS = ['package-lock.json', 'test/support/github/schemas/description.ts'];

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);
const edition = digest(INPUTS.map((file) => fs.readFileSync(path.join(ROOT, file), 'utf8')).join());
const FOLDER = path.join(ROOT, 'node_modules/.cache', `github-schemas-${edition}`);

/** Returns the text that `make` returned for this key, in this process or an earlier one. */
export function cached(key, make) {
  const file = path.join(FOLDER, digest(JSON.stringify(key)));
  if (!fs.existsSync(file)) {
    // Another test file may be reading it already.
    const temporary = `${file}-${randomUUID()}`;
    fs.mkdirSync(FOLDER, { recursive: true });
    fs.writeFileSync(temporary, make());
    fs.renameSync(temporary, file);
  }
  return fs.readFileSync(file, 'utf8');
}
