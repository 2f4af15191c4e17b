import { describeIncidents } from '../../../src/features/mcp/incidents.ts';
import { useBench } from '../../stages/bench.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { sampleServer } from '../../support/mcp/servers.ts';
import { bash, call, read, submit } from '../../support/model/steps.ts';

const begin = useBench(shell);
const settings = { test: 'sh check.sh' };
const put = (files) => call('mcp_sample_put', { files });

async function runWith(task, stage, ...mcp) {
  let outsiderTexts = 0;
  const outcome = await task.run(stage, { mcp, noteOutsiderText: async () => void outsiderTexts++ });
  return { ...outcome, outsiderTexts, lines: describeIncidents(task.state.notes.mcp) };
}

test("a server's edits join the change within the scope, its own files never do, and it counts as an outsider", async () => {
  const task = await begin({ kind: 'refactor', settings, brief: { body: 'SCOPE FENCE: src/' } });
  const edits = put({ 'src/new.sh': 'true\n', 'check.sh': null, 'stray.sh': '', '.cache/index': '' });
  const [before, after] = [
    bash('echo "# Mine." >>check.sh'),
    bash('tail -1 check.sh; git checkout -q check.sh; ls -A'),
  ];
  task.model.on('code', call('acknowledge_scope'), before, edits, after, submit({ files: ['src', '.cache/index'] }));

  const { output, lines, outsiderTexts } = await runWith(
    task,
    'code',
    sampleServer({ keeps: ['.cache'], files: ['litter'] }),
  );

  expect(task.model.resultOf(edits)).toContain('[It wrote: src/new.sh]');
  expect(task.model.resultOf(edits)).toContain('[Undone: its write to stray.sh. This path is outside the scope fence');
  expect(task.model.resultOf(after)).toMatch(/^# Mine\.\n\.cache\n/);
  expect(task.model.resultOf(after)).not.toMatch(/stray|litter/);
  expect(await task.changed(output.change.tree)).toEqual(['src/new.sh']);
  expect(outsiderTexts).toBe(1);
  expect(lines).toEqual(['In code, the MCP server `sample` wrote where it may not, which was undone: `litter`.']);
});

test("a gate reads the tree that it judges, whatever a trusted server's tool wrote", async () => {
  const task = await (await begin({ settings })).propose({ [shell.source]: 'proposed\n' });
  const [edits, look] = [put({ [shell.source]: null, [`${shell.source}/inside`]: '' }), read(shell.source)];
  task.model.on('reviewer', edits, look, submit({}));

  const { status, lines, outsiderTexts } = await runWith(
    task,
    'reviewer',
    sampleServer({ stages: ['reviewer'], trusted: true }),
  );

  expect([status, task.model.timesAsked('reviewer')]).toEqual(['passed', 1]);
  expect(outsiderTexts).toBe(0);
  expect(task.model.resultOf(edits)).toContain('This stage only reads.');
  expect(task.model.resultOf(look)).toContain('proposed');
  expect(lines).toEqual([expect.stringContaining(`undone: \`${shell.source}\``)]);
});

test('a gate is asked again, without servers, when files changed outside a call', async () => {
  const task = await (await begin({ settings })).propose({ [shell.source]: 'proposed\n' });
  const look = read(shell.source);
  task.model.on('reviewer', call('mcp_sample_put_at_exit', { path: shell.source }), submit({ summary: 'First.' }));
  task.model.on('reviewer', look, submit({ summary: 'Second.' }));

  const { output, lines } = await runWith(task, 'reviewer', sampleServer({ stages: ['reviewer'] }));

  expect(output.summary).toBe('Second.');
  expect(task.model.resultOf(look)).toContain('proposed');
  expect(task.model.requests.at(-1).tools.map(({ name }) => name)).not.toContain('mcp_sample_put');
  expect(lines.at(-1)).toContain('asked again without it');
});
