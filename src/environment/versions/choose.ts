// Chooses one version of a runtime from all that a repository says about it.
import { type Requirement, RUNTIME_TITLES, type RuntimeName, type UsedRuntime } from '../../core/task/runtimes.ts';
import { oneLine } from '../../lib/format.ts';
import { shorten } from '../../lib/text.ts';
import { type Constraint, compareVersions, parseConstraint } from './constraint.ts';

export interface Supply {
  /** The version that the worker or its image has. */
  readonly installed: string | null;
  /** Lists the versions that can be fetched. It is called only if need be, and is null when fetching is off. */
  readonly available: (() => Promise<readonly string[]>) | null;
}

export type Choice =
  { readonly ok: true; readonly used: UsedRuntime } | { readonly ok: false; readonly reason: string };

interface Parsed extends Requirement {
  readonly constraint: Constraint;
}

type Found = Pick<UsedRuntime, 'version' | 'origin'>;

const MAX_SHOWN_CHARS = 100;
/** What is fetched when any version would do: a release that most dependencies support. For others, it is the newest. */
const USUAL_RELEASES: Partial<Record<RuntimeName, string>> = {
  node: '22',
  python: '3.12',
  java: '17',
  maven: '3.9',
  gradle: '8',
  cmake: '3',
  gcc: '13',
  postgres: '16',
  mysql: '8',
  redis: '7',
  mongodb: '7',
};
/** For these, the second number names the release. For the others, the first does. */
const TWO_NUMBER_RELEASES: readonly RuntimeName[] = ['python', 'go', 'rust'];
/** Their current release builds old code, and an old version in their CI only checks the minimum. */
const BACKWARD_COMPATIBLE: readonly RuntimeName[] = ['go', 'rust'];

/**
 * `agent.yml` comes first, then a pin, then the versions that CI tests, then the allowed range. The installed version
 * is used where it fits. Any other version than the one asked for is named as a deviation.
 */
export async function chooseVersion(
  runtime: RuntimeName,
  requirements: readonly Requirement[],
  supply: Supply,
): Promise<Choice> {
  const own = requirements.filter((it) => it.runtime === runtime);
  const parsed = own.flatMap((it) => {
    const constraint = parseConstraint(runtime, it.version);
    return constraint ? [{ ...it, constraint }] : [];
  });
  const ofKind = (...kinds: Requirement['kind'][]): Parsed[] => parsed.filter(({ kind }) => kinds.includes(kind));

  const setting = own.find(({ kind }) => kind === 'setting' || kind === 'recipe');
  if (setting) {
    const [read] = ofKind(setting.kind);
    if (!read) return refuse(runtime, `${asks(setting)}, which is not a version.`);
    // A maintainer may overrule the repository's other files without a remark, and a model may not.
    return choosePinned(runtime, [read], supply, read.kind === 'recipe' ? ofKind('pin', 'range') : []);
  }

  const pins = ofKind('pin');
  const choice = await (pins.length > 0
    ? choosePinned(runtime, pins, supply)
    : chooseUnpinned(runtime, ofKind('tested'), ofKind('range'), supply));
  if (!choice.ok) return choice;
  const unreadPin = pins.length === 0 && own.find(({ kind }) => kind === 'pin');
  const image = own.find(({ kind }) => kind === 'image');
  const sentences = [
    image && `${code(image.file)} runs ${code(image.version)}, which Redgreen cannot provide.`,
    unreadPin ? `${asks(unreadPin)}, which is no numbered release.` : choice.used.deviation,
  ];
  return { ok: true, used: { ...choice.used, deviation: sentences.filter(Boolean).join(' ') || null } };
}

async function choosePinned(
  runtime: RuntimeName,
  pins: readonly Parsed[],
  supply: Supply,
  overruled: readonly Parsed[] = [],
): Promise<Choice> {
  const [pin, ...others] = pins.toSorted((a, b) => precision(b) - precision(a)) as [Parsed, ...Parsed[]];
  const wanted = pin.constraint.type === 'version' ? pin.constraint.version : null;
  const rival = others.find((other) => wanted !== null && !sameRelease(other)(wanted));
  if (rival) return refuse(runtime, `${asks(pin)}, but ${asks(rival)}.`, 'Make them agree');
  const found = await findNearest(pin, () => true, supply);
  if (!found) return refuse(runtime, missing(pin, supply), 'Name a version that exists');
  const unmet = [...pins, ...overruled].find(({ constraint }) => !constraint.accepts(found.version));
  const why = unmet === pin ? whyNot(supply) : `but ${asks(pin)}`;
  return accept(runtime, found, pin, unmet ? `${asks(unmet)}, ${why}.` : null);
}

async function chooseUnpinned(
  runtime: RuntimeName,
  tested: readonly Parsed[],
  ranges: readonly Parsed[],
  supply: Supply,
): Promise<Choice> {
  const isAllowed = (version: string): boolean => ranges.every(({ constraint }) => constraint.accepts(version));
  const candidates = inOrderOfPreference(tested, supply.installed);
  for (const candidate of candidates) {
    const found = await findNearest(candidate, isAllowed, supply);
    if (!found) continue;
    if (candidate.constraint.accepts(found.version)) return accept(runtime, found, candidate, null);
    const forbidding = ranges.find(({ constraint }) => !constraint.accepts(numbersOf(candidate)));
    return accept(
      runtime,
      found,
      candidate,
      forbidding ? `${asks(candidate)}, but ${asks(forbidding)}.` : missing(candidate, supply),
    );
  }
  const [found, untested] = [await find(runtime, isAllowed, supply), candidates[0]];
  if (found)
    return accept(runtime, found, ranges[0], untested ? `${asks(untested)}, which cannot be used here.` : null);
  return chooseNearRanges(runtime, ranges, supply);
}

/** Where no version fits the ranges, one that names a single version is met as a pin is. */
async function chooseNearRanges(runtime: RuntimeName, ranges: readonly Parsed[], supply: Supply): Promise<Choice> {
  const exact = ranges.find(({ constraint }) => constraint.type === 'version');
  const nearest = exact && (await findNearest(exact, (it) => ranges.every((range) => sameRelease(range)(it)), supply));
  if (nearest) return accept(runtime, nearest, exact, missing(exact, supply));
  const needs = ranges.map(asks).join(' and ') || `The repository needs ${RUNTIME_TITLES[runtime]}`;
  if (ranges.length > 1 && supply.available)
    return refuse(runtime, `${needs}. No version that can be used here fits them all.`, 'Make them agree');
  return refuse(runtime, `${needs}, ${whyNot(supply)}.`, ranges.length > 0 ? 'Allow a version that exists' : null);
}

/** Puts the installed version first, and then the newest. A name such as `latest` meant another version in its time. */
function inOrderOfPreference(tested: readonly Parsed[], installed: string | null): Parsed[] {
  const counted = tested.filter((it) => it.constraint.type !== 'floating' || BACKWARD_COMPATIBLE.includes(it.runtime));
  const isMet = ({ constraint }: Parsed): number => Number(installed !== null && constraint.accepts(installed));
  return counted.toSorted((a, b) => isMet(b) - isMet(a) || compareVersions(numbersOf(b), numbersOf(a)));
}

/** Finds the version itself, or else another of the same release, and a later one if there is any. */
async function findNearest(
  requirement: Parsed,
  isAllowed: (version: string) => boolean,
  supply: Supply,
): Promise<Found | null> {
  const { runtime, constraint } = requirement;
  const exact = await find(runtime, (it) => isAllowed(it) && constraint.accepts(it), supply);
  if (exact || constraint.type !== 'version') return exact;
  const fits = (version: string): boolean => isAllowed(version) && sameRelease(requirement)(version);
  const isLater = (version: string): boolean => fits(version) && compareVersions(version, constraint.version) > 0;
  const near = constraint.version;
  return (await find(runtime, isLater, supply, near)) ?? find(runtime, fits, supply, near);
}

/** Prefers the installed version. Otherwise it takes the newest version of the fitting release that is nearest. */
async function find(
  runtime: RuntimeName,
  fits: (version: string) => boolean,
  { installed, available }: Supply,
  near = USUAL_RELEASES[runtime],
): Promise<Found | null> {
  if (installed !== null && fits(installed)) return { version: installed, origin: 'installed' };
  const stable = ((await available?.()) ?? []).filter((version) => /^\d+(?:\.\d+)*$/.test(version));
  const fitting = stable.filter(fits).sort(compareVersions);
  const next = near === undefined ? undefined : fitting.find((it) => compareVersions(it, near) >= 0);
  const version = fitting.findLast((it) => next === undefined || releaseOf(runtime, it) === releaseOf(runtime, next));
  return version === undefined ? null : { version, origin: 'fetched' };
}

function releaseOf(runtime: RuntimeName, version: string): string {
  return version.split('.', TWO_NUMBER_RELEASES.includes(runtime) ? 2 : 1).join('.');
}

function sameRelease({ runtime, constraint }: Parsed): (version: string) => boolean {
  if (constraint.type !== 'version') return constraint.accepts;
  return (version) => `${version}.`.startsWith(`${releaseOf(runtime, constraint.version)}.`);
}

/** A floating version or a range sorts after every number. */
function numbersOf({ constraint }: Parsed): string {
  return constraint.type === 'version' ? constraint.version : 'latest';
}

function precision({ constraint }: Parsed): number {
  return constraint.type === 'version' ? 1 + constraint.version.split('.').length : Number(constraint.type === 'range');
}

function asks({ runtime, version, file }: Requirement): string {
  return `${code(file)} asks for ${RUNTIME_TITLES[runtime]} ${code(version)}`;
}

function code(text: string): string {
  return `\`${shorten(oneLine(text).replaceAll('`', "'"), MAX_SHOWN_CHARS)}\``;
}

function missing(requirement: Requirement, supply: Supply): string {
  return `${asks(requirement)}, ${whyNot(supply)}.`;
}

function whyNot({ available }: Supply): string {
  return available
    ? 'which conda-forge does not have'
    : 'which is not installed, and the operator has turned off fetching';
}

function accept(runtime: RuntimeName, found: Found, by: Requirement | undefined, deviation: string | null): Choice {
  return {
    ok: true,
    used: { runtime, ...found, asked: by ? { version: by.version, file: by.file } : null, deviation },
  };
}

function refuse(runtime: RuntimeName, problem: string, remedy: string | null = null): Choice {
  const setting = `\`runtimes.${runtime}\` in \`.github/agent.yml\``;
  return {
    ok: false,
    reason: `${problem} ${remedy ? `${remedy}, or set` : 'Set'} ${setting} to a version that can be used.`,
  };
}
