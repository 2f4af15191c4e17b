import fc from 'fast-check';
import { resolveSettings } from '../../src/config/agent-file.ts';
import { runtimeNameSchema } from '../../src/core/task/runtimes.ts';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { planWithRecipe } from '../../src/environment/recipe.ts';
import { chooseVersion } from '../../src/environment/versions/choose.ts';
import { parseConstraint } from '../../src/environment/versions/constraint.ts';
import { readRequirements } from '../../src/environment/versions/requirements.ts';
import { manifest, treeOf } from '../languages/repository.ts';

const CHANNEL = {
  node: ['12.22.6', '18.19.0', '18.20.8', '20.9.0', '20.12.2', '20.20.0', '22.22.0', '26.1.0'],
  python: ['3.7.12', '3.9.23', '3.10.19', '3.12.12', '3.13.9', '3.15.0a1'],
  go: ['1.21.13', '1.22.3', '1.22.12', '1.26.1'],
  rust: ['1.70.0', '1.85.1', '1.96.0'],
  java: ['8.0.412', '11.0.9.1', '17.0.15', '21.0.8', '25.0.1'],
  maven: ['3.8.8', '3.9.6', '3.9.11'],
  gradle: ['7.4.2', '8.9', '8.11.1', '9.3.0'],
  cmake: ['3.31.6', '4.4.0'],
};

async function choose(runtime, files, { installed = null, tested = [], fetching = true, settings = {} } = {}) {
  const requirements = [
    ...(await readRequirements(treeOf(files), settingsSchema.parse(settings))),
    ...tested.map((version) => ({ runtime, kind: 'tested', version, file: 'ci.yml' })),
  ];
  const choice = await chooseVersion(runtime, requirements, {
    installed,
    available: fetching ? async () => CHANNEL[runtime] : null,
  });
  return choice.ok ? choice.used : choice;
}

const wrapper = (name) => `distributionUrl=https\\://example.com/${name}-bin.zip\r\n`;

test.each([
  ['node', '.nvmrc', '\uFEFF V18.19.0 \r\n', '18.19.0'],
  ['node', '.nvmrc', '# The oldest that we support\nlts/Hydrogen\n', '18.20.8'],
  ['node', '.tool-versions', 'ruby 3.3.0\nnodejs 20 18 # both\n', '20.20.0'],
  ['node', 'package.json', '{"volta": {"node": "20.9.0"}}', '20.9.0'],
  ['node', 'package.json', '{"engines": {"node": "^12 || ^18"}}', '18.20.8'],
  ['node', 'package.json', '{"engines": {"node": ">= 8"}}', '22.22.0'],
  ['python', '.python-version', '3.10\n3.9\n', '3.10.19'],
  ['python', 'mise.toml', '[tools]\npython = { version = "3.9" }\n', '3.9.23'],
  ['python', 'pyproject.toml', '[project]\nrequires-python = ">=3.13"\n', '3.13.9'],
  ['python', 'pyproject.toml', '[project]\nrequires-python = ">3.7, <3.11, !=3.10.*"\n', '3.9.23'],
  ['python', 'pyproject.toml', '[tool.poetry.dependencies]\npython = "~3.7"\n', '3.7.12'],
  ['python', 'setup.py', 'setup(python_requires="~=3.9.1")', '3.9.23'],
  ['python', 'Pipfile', '[requires]\npython_version = "3.7"\n', '3.7.12'],
  ['go', 'go.mod', 'module m\n\ngo 1.21\n\ntoolchain go1.22.3\n', '1.22.3'],
  ['go', 'go.mod', 'module m\n\ngo 1.21\n', '1.26.1'],
  ['rust', 'rust-toolchain.toml', '[toolchain]\nchannel = "1.85"\n', '1.85.1'],
  ['rust', 'rust-toolchain', '1.70.0-x86_64-unknown-linux-gnu\n', '1.70.0'],
  ['java', '.sdkmanrc', 'java = 21.0.2-tem\n', '21.0.8'],
  ['java', '.tool-versions', 'java temurin-11.0.21+9\n', '11.0.9.1'],
  ['java', '.java-version', '1.8\n', '8.0.412'],
  ['java', 'pom.xml', '<maven.compiler.source>1.6</maven.compiler.source>', '11.0.9.1'],
  ['java', 'build.gradle.kts', 'languageVersion = JavaLanguageVersion.of(21)', '21.0.8'],
  ['java', 'gradle/wrapper/gradle-wrapper.properties', wrapper('gradle-6.8'), '11.0.9.1'],
  ['java', 'gradle/wrapper/gradle-wrapper.properties', wrapper('gradle-7.0.2'), '11.0.9.1'],
  ['java', 'gradle/wrapper/gradle-wrapper.properties', wrapper('gradle-4.10'), '8.0.412'],
  ['gradle', 'gradle/wrapper/gradle-wrapper.properties', wrapper('gradle-8.9'), '8.9'],
  ['maven', '.mvn/wrapper/maven-wrapper.properties', wrapper('3.9.6/apache-maven-3.9.6'), '3.9.6'],
  ['cmake', 'CMakeLists.txt', 'CMAKE_MINIMUM_REQUIRED(VERSION 4.1...4.3)', '4.4.0'],
])('%s is read from %s: %j', async (runtime, file, text, version) => {
  expect(await choose(runtime, { [file]: text })).toMatchObject({ version, asked: { file }, deviation: null });
});

test('an installed version that fits is used without asking the channel', async () => {
  const requirements = [{ runtime: 'node', kind: 'range', version: '>=18', file: 'package.json' }];
  const available = () => Promise.reject(new Error('The channel was asked'));
  expect(await chooseVersion('node', requirements, { installed: '24.1.0', available })).toMatchObject({
    used: { version: '24.1.0', origin: 'installed' },
  });
});

test('of the versions that CI tests, the installed one comes first, and then the newest', async () => {
  const tested = ['12', '18', '21', 'latest'];
  expect(await choose('node', {}, { tested, installed: '12.1.0' })).toMatchObject({ version: '12.1.0' });
  expect(await choose('node', {}, { tested, installed: '24.1.0' })).toMatchObject({ version: '18.20.8' });
  expect(await choose('rust', {}, { tested: ['1.70', 'stable'] })).toMatchObject({ version: '1.96.0' });
});

test.each([
  [{ '.nvmrc': '20.11.1' }, {}, '`.nvmrc` asks for Node `20.11.1`, which conda-forge does not have.'],
  [{ '.nvmrc': '20.9.0', '.node-version': '20.12.2' }, {}, '`.node-version` asks for Node `20.12.2`, but `.nvmrc`'],
  [{ 'package.json': '{"engines":{"node":">=20.12"}}' }, { tested: ['20.9'] }, '`20.9`, but `package.json` asks'],
  [manifest({ engines: { node: '=20.11.1' } }), {}, '`=20.11.1`, which conda-forge does not have.'],
  [{ '.nvmrc': 'iojs' }, {}, '`.nvmrc` asks for Node `iojs`, which is no numbered release.'],
  [{}, { tested: ['18'], installed: '24.1.0', fetching: false }, '`ci.yml` asks for Node `18`, which cannot be used'],
])('another version than the one asked for is never used in silence: %j', async (files, options, sentence) => {
  expect((await choose('node', files, options)).deviation).toContain(sentence);
});

test.each([
  [{ '.nvmrc': '99' }, {}, /^`.nvmrc` asks for Node `99`, which conda-forge does not have. Name a version that exists/],
  [
    { '.nvmrc': '18', '.tool-versions': 'node 20' },
    {},
    /`18`, but `.tool-versions` asks for Node `20`. Make them agree/,
  ],
  [{ '.nvmrc': '18' }, { installed: '24.1.0', fetching: false }, /turned off fetching.*`runtimes.node`/],
  [manifest({ engines: { node: '>=99' } }), {}, /^`package.json` asks for Node `>=99`/],
  [
    manifest({ engines: { node: '<20' }, devEngines: { runtime: { name: 'node', version: '>=22' } } }),
    {},
    /`>=22`\. No version that can be used here fits them all\. Make them agree/,
  ],
  [{}, { settings: { runtimes: { node: 'other-channel::nodejs' } } }, /which is not a version/],
])('what cannot be met is refused with the file and the remedy: %j', async (files, options, reason) => {
  expect((await choose('node', files, options)).reason).toMatch(reason);
});

test.each(['app2', 'py311'])("pyenv's virtual environment %s is not taken for a version", async (name) => {
  expect((await choose('python', { '.python-version': name })).deviation).toContain('no numbered release');
});

test.each([
  [{ '.nvmrc': '22' }, "`.nvmrc` asks for Node `22`, but `the model's recipe` asks for Node `18`."],
  [manifest({ engines: { node: '>=20' } }), expect.stringContaining('`package.json` asks for Node `>=20`, but')],
  [{ '.nvmrc': 'v18' }, null],
])("a recipe's version is a deviation where the repository asks for another: %j", async (files, deviation) => {
  const { requirements } = await planWithRecipe(treeOf(files), settingsSchema.parse({}), 'runtimes: { node: 18 }');
  const choice = await chooseVersion('node', requirements, { installed: '18.1.0', available: null });
  expect(choice).toMatchObject({ used: { version: '18.1.0', deviation } });
});

test('agent.yml overrides the other files, and its 3.10 is not 3.1', async () => {
  const text = 'runtimes:\n  python: 3.10\nlimits:\n  usd: 1.50\n';
  const { settings } = resolveSettings([{ name: 'agent.yml', text }], { ceilings: {}, modelNames: [] });
  expect(settings.limits.usd).toBe(1.5);
  expect(await choose('python', { '.python-version': '3.7' }, { settings })).toMatchObject({ version: '3.10.19' });
});

test('a variable that looks like a number keeps the form in which it was typed', () => {
  const text = 'env: { PIN: 0123, COMMIT: 1234e56, ID: 12345678901234567890 }\nlimits: { tokens: 1e6 }\n';
  const { settings } = resolveSettings([{ name: 'agent.yml', text }], { ceilings: {}, modelNames: [] });
  expect(settings.env).toEqual({ PIN: '0123', COMMIT: '1234e56', ID: '12345678901234567890' });
  expect(settings.limits.tokens).toBe(1_000_000);
});

test('a variable may be a boolean, and may not be a mapping', () => {
  const resolve = (text) => resolveSettings([{ name: 'agent.yml', text }], { ceilings: {}, modelNames: [] });
  expect(resolve('env: { DEBUG: true }').settings.env).toEqual({ DEBUG: 'true' });
  expect(JSON.stringify(resolve('env: { DB: { host: a } }'))).toMatch(/env\.DB.*text/);
});

test('a plain server in place of another image is a deviation', async () => {
  const compose = { 'compose.yml': 'services: { db: { image: "mariadb:10.6" } }', 'requirements.txt': 'pymysql' };
  const { requirements } = await planWithRecipe(treeOf(compose), settingsSchema.parse({}), null);
  expect(await chooseVersion('mysql', requirements, { installed: '8.4.0', available: null })).toMatchObject({
    used: { deviation: '`compose.yml` runs `mariadb:10.6`, which Redgreen cannot provide.' },
  });
});

test('whatever a file says, the version chosen is one that the channel has, and that it accepts or deviates from', async () => {
  const pieces = fc.constantFrom(
    '>=',
    '<',
    '^',
    '~',
    '!=',
    ',',
    ' ',
    '||',
    '.',
    'x',
    '*',
    'v',
    '18',
    '20',
    '9',
    '`',
    '\n',
  );
  const written = fc.array(pieces, { maxLength: 8 }).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(written, fc.constantFrom(...runtimeNameSchema.options), async (version, other) => {
      parseConstraint(other, version)?.accepts('1.2.3');
      const choice = await choose('node', manifest({ volta: { node: version } }));
      if (choice.ok === false) return void expect(choice.reason).toContain('`package.json`');
      expect(CHANNEL.node).toContain(choice.version);
      if (version.trim() && !choice.deviation)
        expect(parseConstraint('node', version).accepts(choice.version)).toBe(true);
    }),
    { seed: 19, numRuns: 300 },
  );
});
