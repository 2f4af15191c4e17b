import type { Settings } from '../../core/task/settings.ts';

const COMMAND_KEYS = ['setup', 'before_test', 'build', 'test', 'test_one', 'lint', 'typecheck', 'format'] as const;
/** A wrapper as the program of a command, after any variables and a shell's name. */
const WRAPPER_CALL =
  /((?:^|[;&|(\n])\s{0,99}(?:\w{1,99}=\S{0,999} {1,9}){0,9})(?:(?:ba)?sh (?:\.\/)?|\.\/|(?:\.\.\/){1,9})(mvn|gradle)w(?![^\s;&|)])/g;

/** Makes the commands call `mvn` and `gradle`, which have the pinned versions. A wrapper would download its own. */
export function withoutWrappers(settings: Settings): Settings {
  const commands = COMMAND_KEYS.map((key) => [key, settings[key]?.replace(WRAPPER_CALL, '$1$2') ?? null]);
  return { ...settings, ...Object.fromEntries(commands) };
}
