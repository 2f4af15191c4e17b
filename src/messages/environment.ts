import type { Evidence } from '../core/task/evidence.ts';
import { RUNTIME_TITLES, type UsedRuntime } from '../core/task/runtimes.ts';
import { bullets, code, phrase } from './safe-markdown.ts';

const ORIGINS: Record<UsedRuntime['origin'], string> = { installed: 'installed', fetched: 'from conda-forge' };

/** Names a runtime's version, where it came from and what decided it. */
export function describeRuntime({ runtime, version, origin, asked }: UsedRuntime): string {
  const reason = asked ? `${code(asked.file)} asks for ${code(asked.version)}` : 'the repository names no version';
  return `${RUNTIME_TITLES[runtime]} ${phrase(version, 50)} (${ORIGINS[origin]}); ${reason}.`;
}

/** Null when the tests needed no runtime. */
export function describeRuntimes(runtimes: readonly UsedRuntime[]): string | null {
  return runtimes.length > 0 ? `**Environment**\n${bullets(runtimes.map(describeRuntime), runtimes.length)}` : null;
}

/** A sentence for each runtime whose version is not the one that was asked for, and for each such install. */
export function deviationsOf({ runtimes, installWarnings }: Evidence): string[] {
  const ofRuntimes = runtimes.flatMap(({ runtime, version, deviation }) =>
    deviation ? `${deviation} ${RUNTIME_TITLES[runtime]} ${version} was used.` : [],
  );
  return [...ofRuntimes, ...installWarnings].map((sentence) => phrase(sentence, 500));
}
