import { calculator, FIXED_SUM, NEW_TEST, SUM } from '../support/fixtures/calculator.ts';
import { PROVEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

const STAMP = '// Formatted.\n';
const FORMATTER = `for file in src/*.js test/*.js; do grep -q Formatted "$file" || echo '${STAMP.trim()}' >> "$file"; done\n`;

test('the formatter runs before the tests are frozen and the change is verified, and touches nothing else', async () => {
  const { repo, model, app } = await startWorld({
    files: { 'format.sh': FORMATTER },
    config: 'format: sh format.sh\n',
  });
  model.on('reproduce', calculator.reproduce).on('code', calculator.fix);

  const issue = repo.askForFix();
  await app.settled();

  const { pull } = issue;
  expect(pull.paths).toEqual([SUM, NEW_TEST]);
  expect(pull.read(SUM)).toBe(FIXED_SUM + STAMP);
  expect(pull.read(NEW_TEST).endsWith(STAMP)).toBe(true);
  expect(model.prompts('reviewer')[0]).toContain(STAMP);
  expect(await pull.proof()).toEqual(PROVEN);
});
