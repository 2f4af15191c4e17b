import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';
import { crate, rustEnvironment } from './crate.ts';

const sandboxes = useSandbox({ hostEnv: rustEnvironment });

const PICK = `//! Picks.
#![no_std]
#![deny(warnings, missing_docs, unreachable_pub)]

/// \`\`\`
/// assert_eq!(old::pick(&[1, 2], Some(0)), 2);
/// \`\`\`
pub fn pick(items: &[u8], at: Option<usize>) -> u8 {
    match at {
        Some(index) => items[index + 1],
        None => 0,
    }
}
`;
const INLINE = `#[cfg(test)]
mod tests {
    struct Plain;

    #[test]
    fn compares() {
        let (moved, _plain, long) = (String::from("gone"), Plain, vec![7; 1000]);
        drop(moved);
        for (round, want) in [(0, "a"), (1, "\\"é"), (2, "a")] {
            assert_eq!(want.len(), 1, "in {round} of {}", long.len());
        }
    }

    #[test]
    #[ignore]
    fn waits() {}
}
`;
const PAST = `#[test]
fn past_the_end() {
    let items = vec![4];
    old::pick(&items, Some(0));
}
`;

let workspace: Awaited<ReturnType<typeof checkOut>>;
beforeAll(async () => {
  workspace = await checkOut(sandboxes, {
    'Cargo.toml': '[workspace]\nmembers = ["new", "old"]\nresolver = "2"\n',
    'old/Cargo.toml': crate('old', '2015'),
    'old/src/lib.rs': PICK,
    'new/Cargo.toml': `${crate('new')}[dependencies]\nold = { path = "../old" }\n`,
    'new/src/lib.rs': 'mod inline;\n',
    'new/src/inline.rs': `\uFEFF${INLINE.replaceAll('\n', '\r\n')}`,
    'new/tests/past.rs': PAST,
  });
  expect(await workspace.project.install(workspace.sandbox, { scripts: true })).toEqual({ ok: true });
}, 120_000);

test('a workspace gives a result for each inline, integration and doc test', async () => {
  const { sandbox, project } = workspace;
  const tests = (await project.runTests(sandbox)).tests.toSorted((a, b) => a.name.localeCompare(b.name));
  expect(tests.map(({ name, file, status, failure }) => [name, file, failure?.type ?? status])).toEqual([
    ['inline::tests::compares', 'new/src/inline.rs', 'assertion'],
    ['inline::tests::waits', 'new/src/inline.rs', 'skipped'],
    ['past_the_end', 'new/tests/past.rs', 'runtime'],
    ['pick (doc test)', 'old/src/lib.rs', 'passed'],
  ]);

  const { stdout } = await sh(sandbox, project.commandFor(['new/src/inline.rs'], tests.slice(0, 1)));
  expect(stdout).toContain('1 failed; 0 ignored; 0 measured; 1 filtered out');

  const chosen = await project.runTests(sandbox, ['new/tests/past.rs']);
  expect(chosen).toMatchObject({ command: 'cargo test --workspace --test=past', tests: [{ name: 'past_the_end' }] });
}, 120_000);

test('a new test of a function that does not exist yet is a missing symbol', async () => {
  const { sandbox, project, write } = workspace;
  await write({ 'new/tests/next.rs': '#[test]\nfn last() {\n    assert_eq!(old::last(&[1]), 1);\n}\n' });

  const run = await project.runTests(sandbox, ['new/tests/next.rs']);

  expect(run).toMatchObject({ tests: [], loadFailures: [{ file: 'new/tests/next.rs', type: 'import' }] });
}, 120_000);
