// The rules of docs/architecture.md, enforced.
import { Visitor } from '@swc/core/Visitor.js';

/** From the ground up. A room imports only from lower floors. */
const FLOORS = [
  ['domain'],
  ['config'],
  ['codemap', 'report', 'integrations', 'pipeline', 'model', 'workspace', 'sandbox', 'store'],
  ['agent', 'toolchains'],
  ['stages', 'learnings'],
  ['runner', 'readiness'],
  ['github', 'web', 'terminal', 'replay'],
  ['cli'],
];

/** Packages that one room hides from all the others. */
const SOLE_IMPORTERS = {
  cli: ['commander'],
  domain: ['mdast-util-from-markdown', 'mdast-util-gfm', 'micromark-extension-gfm', 'unist-util-visit'],
  github: ['probot', '@octokit'],
  codemap: ['web-tree-sitter', '@vscode/tree-sitter-wasm', 'piscina'],
  integrations: [
    '@secretlint',
    'docx',
    'write-excel-file',
    'pptxgenjs',
    'fflate',
    'image-dimensions',
    '@modelcontextprotocol',
  ],
  model: ['openai'],
  web: ['prom-client'],
  sandbox: ['dockerode'],
  store: ['kysely', 'pg', 'pg-boss', '@electric-sql/pglite'],
};

const inRooms = (rooms) => `^src/(${rooms.join('|')})/`;

const floorRules = FLOORS.flatMap((rooms, floor) =>
  rooms.map((room) => ({
    name: `${room}-imports-only-lower-floors`,
    from: { path: inRooms([room]) },
    to: { pathNot: [inRooms([room, ...FLOORS.slice(0, floor).flat()]), 'node_modules/'], dependencyTypesNot: ['core'] },
  })),
);

const packageRules = Object.entries(SOLE_IMPORTERS).map(([room, packages]) => ({
  name: `only-${room}-imports-its-packages`,
  from: { pathNot: inRooms([room]) },
  to: { path: `node_modules/(@types/)?(${packages.join('|')})/` },
}));

const otherRules = [
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'every-room-has-a-floor', from: { path: '^src/', pathNot: inRooms(FLOORS.flat()) }, to: {} },
  { name: 'every-import-resolves', from: {}, to: { couldNotResolve: true } },
  {
    name: 'only-declared-dependencies',
    from: {},
    to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['npm', 'type-only'] },
  },
  {
    name: 'pure-rooms-do-no-io',
    from: { path: inRooms(['pipeline', 'report']) },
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
  forbidden: [...floorRules, ...packageRules, ...otherRules].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    // Its default parser needs a compiler API that TypeScript 7 no longer has.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
