import fs from 'node:fs';
import path from 'node:path';
import { ENVIRONMENT_VARIABLES } from '../src/config/environment.ts';
import { settingsSchema } from '../src/core/task/settings.ts';

const read = (file) => fs.readFileSync(file, 'utf8');
const pages = [
  'README.md',
  ...fs
    .readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const missingFrom = (file, names, spell = (name) => `\`${name}\``) =>
  names.filter((name) => !read(file).includes(spell(name)));

function keysOf(value, prefix = '') {
  return Object.entries(value).flatMap(([key, inner]) => {
    const isGroup = inner && typeof inner === 'object' && Object.keys(inner).length > 0;
    return isGroup ? keysOf(inner, `${prefix}${key}.`) : [prefix + key];
  });
}

test('every key of agent.yml is in the settings page', () => {
  const keys = keysOf(settingsSchema.parse({}));
  expect(keys).toContain('limits.attempts');
  expect(missingFrom('docs/settings.md', keys)).toEqual([]);
});

test('every variable is in the settings page and in .env.example', () => {
  const ofModels = read('src/config/models.ts').match(/\b(OPENAI_[A-Z_]+|AGENT_MODEL(S_FILE|_API)?)\b/g);
  const variables = [...ENVIRONMENT_VARIABLES, ...ofModels];
  expect(missingFrom('docs/settings.md', variables)).toEqual([]);
  expect(missingFrom('.env.example', variables, (name) => `${name}=`)).toEqual([]);
});

test('every room is in the architecture page', () => {
  expect(missingFrom('docs/architecture.md', fs.readdirSync('src'))).toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    if (!fs.existsSync(target)) return true;
    const headings = read(target).match(/(?<=^#+ ).+/gm) ?? [];
    return (
      anchor &&
      !headings.some(
        (heading) =>
          heading
            .toLowerCase()
            .replaceAll(/[^\w -]/g, '')
            .replaceAll(' ', '-') === anchor,
      )
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
