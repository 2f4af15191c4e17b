// The files of version managers. Each pins the version that the project is developed with.
import { parse } from 'smol-toml';
import { type RuntimeName, runtimeNameSchema } from '../../core/task/runtimes.ts';
import { at, captured, type Reader, type Statement, states } from './statement.ts';

/** What asdf, mise and SDKMAN! call a runtime, where that is not its name here. */
const ALIASES = new Map<string, RuntimeName>([
  ['nodejs', 'node'],
  ['golang', 'go'],
  ['postgresql', 'postgres'],
]);

export const VERSION_FILES: Readonly<Record<string, Reader>> = {
  '.nvmrc': firstWord('node'),
  '.node-version': firstWord('node'),
  '.bun-version': firstWord('bun'),
  '.dvmrc': firstWord('deno'),
  '.python-version': firstWord('python'),
  '.go-version': firstWord('go'),
  '.java-version': firstWord('java'),
  'rust-toolchain': (text) => (text.includes('[toolchain]') ? rustToolchain(text) : firstWord('rust')(text)),
  'rust-toolchain.toml': rustToolchain,
  '.tool-versions': (text) => linesOf(text).flatMap((line) => tool(...line.split(/\s+/))),
  '.sdkmanrc': (text) => linesOf(text).flatMap((line) => tool(...line.split(/\s*=\s*/))),
  'mise.toml': mise,
  '.mise.toml': mise,
  '.config/mise.toml': mise,
  '.config/mise/config.toml': mise,
  // Heroku's file, which is often older than the rest, so it does not count as a pin.
  'runtime.txt': (text) => states('tested', 'python', captured(text, /^python-(\S+)/gim)[0]),
};

function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.replace(/#.*/, '').trim() || []);
}

/** Further versions in such a file are only for tools such as tox. */
function firstWord(runtime: RuntimeName): Reader {
  return (text) => states('pin', runtime, linesOf(text)[0]?.split(/\s/, 1)[0]);
}

function rustToolchain(text: string): Statement[] {
  return states('pin', 'rust', at(parse(text), 'toolchain', 'channel'));
}

function mise(text: string): Statement[] {
  return Object.entries(Object(at(parse(text), 'tools'))).flatMap(([name, value]) => {
    const [first] = [value].flat();
    return tool(name.replace(/^core:/, ''), at(first, 'version') ?? first);
  });
}

function tool(...[name = '', version]: [string?, ...unknown[]]): Statement[] {
  const key = name.toLowerCase();
  return states('pin', ALIASES.get(key) ?? runtimeNameSchema.safeParse(key).data, version);
}
