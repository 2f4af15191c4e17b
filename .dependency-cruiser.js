// The rules of docs/architecture.md, enforced.
import { Visitor } from '@swc/core/Visitor.js';

/** The folders of `src/`, from the bottom up. A folder may import only those in the rows above it. */
const LAYERS = [
  ['lib'],
  ['sandbox'],
  ['agent/model/types.ts', 'agent/clip.ts'],
  ['core/task'],
  ['core/pipeline', 'config', 'languages'],
  ['codemap', 'environment'],
  ['store', 'agent', 'messages'],
  ['workspace'],
  ['core/runner'],
  ['doctor'],
  ['stages', 'web'],
  ['hosts'],
  ['features'],
  ['app'],
  ['cli'],
];

/** Packages that one folder hides from all the others. */
const SOLE_IMPORTERS = {
  cli: ['commander'],
  'hosts/github': ['probot', '@octokit'],
  languages: ['web-tree-sitter', '@vscode/tree-sitter-wasm'],
  'features/documents': ['docx', 'write-excel-file', 'pptxgenjs'],
  'features/mcp': ['@modelcontextprotocol'],
  'agent/model': ['openai'],
  web: ['prom-client'],
  sandbox: ['dockerode', '@conda-org/rattler'],
  store: ['pg', 'pg-boss', '@electric-sql/pglite'],
};

const inFolders = (folders) => `^src/(${folders.join('|')})(/|$)`;
const nameOf = (folder) => folder.replaceAll(/\W/g, '-');

const layerRules = LAYERS.flatMap((folders, layer) =>
  folders.map((folder) => ({
    name: `${nameOf(folder)}-imports-only-lower-layers`,
    from: { path: inFolders([folder]) },
    to: {
      pathNot: [inFolders([folder, ...LAYERS.slice(0, layer).flat()]), 'node_modules/'],
      dependencyTypesNot: ['core'],
    },
  })),
);

const packageRules = Object.entries(SOLE_IMPORTERS).map(([folder, packages]) => ({
  name: `only-${nameOf(folder)}-imports-its-packages`,
  from: { pathNot: inFolders([folder]) },
  to: { path: `node_modules/(@types/)?(${packages.join('|')})/` },
}));

const otherRules = [
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'every-folder-has-a-layer', from: { path: '^src/', pathNot: inFolders(LAYERS.flat()) }, to: {} },
  { name: 'every-import-resolves', from: {}, to: { couldNotResolve: true } },
  {
    name: 'only-declared-dependencies',
    from: {},
    to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['npm', 'type-only'] },
  },
  {
    name: 'pure-folders-do-no-io',
    from: { path: inFolders(['core/task', 'core/pipeline', 'messages']) },
    to: { path: '^(node:)?(fs|child_process|net|https?|timers)(/|$)' },
  },
];

// dependency-cruiser walks the syntax with swc's visitor, which throws on a `using` declaration.
const { visitStatement } = Visitor.prototype;
Visitor.prototype.visitStatement = function (statement) {
  if (statement.type !== 'UsingDeclaration') return visitStatement.call(this, statement);
  this.visitVariableDeclarators(statement.decls);
  return statement;
};

export default {
  forbidden: [...layerRules, ...packageRules, ...otherRules].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    // Its default parser needs a compiler API that TypeScript 7 no longer has.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
