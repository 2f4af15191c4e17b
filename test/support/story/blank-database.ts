// Making the embedded database takes seconds, so each product gets a copy of a blank one. It still migrates it itself.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from '../shell.ts';

const MODULES = fileURLToPath(new URL('../../../node_modules', import.meta.url));
const CREATE = "await (await (await import('@electric-sql/pglite')).PGlite.create(process.argv[1])).close()";

export async function copyBlankDatabase(target) {
  const { version } = JSON.parse(fs.readFileSync(path.join(MODULES, '@electric-sql/pglite/package.json'), 'utf8'));
  const blank = path.join(MODULES, '.cache', `blank-database-${version}`);
  if (!fs.existsSync(blank)) await create(blank);
  await fs.promises.cp(blank, target, { recursive: true });
}

async function create(blank) {
  fs.mkdirSync(path.dirname(blank), { recursive: true });
  const aside = fs.mkdtempSync(`${blank}-`);
  const { code, stderr } = await run([process.execPath, '--input-type=module', '-e', CREATE, aside], { cwd: MODULES });
  if (code !== 0) throw new Error(`The blank database could not be made: ${stderr}`);
  // Another test file may have been quicker.
  await fs.promises.rename(aside, blank).catch(() => fs.promises.rm(aside, { recursive: true }));
}
