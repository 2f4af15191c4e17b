import { readEnvironment } from '../../src/config/environment.ts';

const read = (AGENT_CODER, more = {}) => readEnvironment({ AGENT_CODER, ...more }).coder;

test('a preset is chosen by its name, or by the path of its program', () => {
  expect(read(' ')).toBeNull();
  expect(read(' Codex ')).toMatchObject({ name: 'codex', minutes: 20, probe: ['--version'] });
  expect(read('Codex').argv.slice(0, 2)).toEqual(['codex', 'exec']);
  expect(read('/opt/bin/codex').argv.slice(0, 2)).toEqual(['/opt/bin/codex', 'exec']);
});

test('anything else is a command line, with quotes and no shell', () => {
  expect(read(`"/opt/my agent" --say='a "b"' $HOME ''`, { AGENT_CODER_PATHS: '/a b, /c,' })).toMatchObject({
    name: 'my agent',
    argv: ['/opt/my agent', '--say=a "b"', '$HOME', ''],
    paths: ['/a b', '/c'],
  });
  expect(read('codex exec -').argv).toEqual(['codex', 'exec', '-']);
  expect(read('claude --print').argv).toEqual(['claude', '--print']);
});

test.each([
  ['Claude', {}, 'no longer has a preset for claude. Set it to a whole command line, such as "claude --print'],
  ['/opt/bin/aider', {}, 'no longer has a preset for aider'],
  ['./agent', {}, 'absolute path'],
  ['agent "open', {}, 'not closed'],
  ['agent', { AGENT_CODER_PATHS: 'lib' }, 'AGENT_CODER_PATHS'],
  ['agent', { AGENT_CODER_MINUTES: '0' }, 'AGENT_CODER_MINUTES'],
])('%s with %j is refused', (line, more, cause) => {
  expect(() => read(line, more)).toThrow(cause);
});
