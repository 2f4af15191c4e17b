// Runs in the sandbox, on any Node from 8, with the workspace's folders as arguments. It follows each manifest's
// dependencies as Node resolves them, so a copy that an earlier install left behind is not listed.
const fs = require('fs');
const path = require('path');

const SECTIONS = ['dependencies', 'optionalDependencies', 'peerDependencies'];
const MAX_COPIES = 50000;
const root = fs.realpathSync('.');
const copies = new Map();

function manifestIn(folder) {
  try {
    return JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8').replace(/^\uFEFF/, '')) || {};
  } catch (_) {
    return {};
  }
}

function locate(name, from) {
  const folder = path.join(from, 'node_modules', name);
  if (fs.existsSync(path.join(folder, 'package.json'))) return fs.realpathSync(folder);
  return from === root || from === path.dirname(from) ? null : locate(name, path.dirname(from));
}

function dependenciesOf(folder, sections) {
  const manifest = manifestIn(folder);
  const names = new Set([].concat(...sections.map((section) => Object.keys(manifest[section] || {}))));
  // A link to one of the repository's own folders is no installed package.
  const locations = [...names].map((name) => locate(name, folder)).filter((it) => it && it.includes('/node_modules/'));
  return [...new Set(locations)].map((location) => {
    const { name, version } = manifestIn(location);
    if (!copies.has(location))
      copies.set(location, { name: String(name), version: String(version), location, usedBy: [] });
    return copies.get(location);
  });
}

for (const member of process.argv.slice(2)) {
  for (const copy of dependenciesOf(path.join(root, member), [...SECTIONS, 'devDependencies']))
    copy.usedBy.push(member);
}
for (const location of copies.keys()) {
  if (copies.size > MAX_COPIES) process.exit(1);
  dependenciesOf(location, SECTIONS);
}
process.stdout.write(JSON.stringify([...copies.values()]));
