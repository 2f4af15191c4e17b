import fs from 'node:fs';
import path from 'node:path';

const read = (file) => fs.readFileSync(file, 'utf8');
const pages = [
  ...['README.md', 'CONTRIBUTING.md', 'SECURITY.md', 'CHANGELOG.md', 'bench/README.md'],
  ...fs
    .readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test('the architecture page names every folder of the source, and only files that exist', () => {
  const page = read('docs/architecture.md');
  expect(fs.readdirSync('src').filter((name) => !page.includes(`\`${name}`))).toEqual([]);
  const files = page.match(/\b(?:[\w-]+\/)+[\w-]+\.ts\b/g);
  expect(files.filter((file) => !fs.existsSync(`src/${file}`))).toEqual([]);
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
