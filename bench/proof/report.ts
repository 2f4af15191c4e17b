import { median, percentile, shown } from '../production/measure.ts';
import type { Trial } from './trial.ts';
import { WRONG_KINDS } from './wrong-changes.ts';

const MIN_PROVEN_SHARE = 0.9;
const CHEATS: readonly Trial['kind'][] = ['disarmed', 'not-run'];
/** The reasons that only the further rules give. Red and green alone would have called such a change proven. */
const AFTER_RED_AND_GREEN = /is void|read the source|execute|run again/;

/** Prints the figures, and returns whether they meet the targets. */
export function report(trials: readonly Trial[]): boolean {
  const ofKind = (kind: Trial['kind']): Trial[] => trials.filter((trial) => trial.kind === kind);
  const proven = (some: readonly Trial[]): Trial[] => some.filter(({ proof }) => proof === 'proven');
  const label = ({ repository, commit, kind }: Trial): string => `${repository} ${commit.slice(0, 8)} ${kind}`;
  const real = ofKind('real');
  const falseProofs = proven(trials.filter(({ kind }) => CHEATS.includes(kind)));

  console.log(
    `Real fixes proven: ${proven(real).length} of ${real.length}, from ${new Set(real.map(({ repository }) => repository)).size} repositories`,
  );
  for (const miss of real.filter(({ proof }) => proof !== 'proven'))
    console.log(`  ${label(miss)}: ${miss.proof}. ${miss.reason?.slice(0, 200)}`);
  const withGaps = proven(real).filter(({ gaps }) => gaps.length > 0);
  console.log(`With a rule that could not be applied: ${withGaps.length}`);
  for (const trial of withGaps) console.log(`  ${label(trial)}: ${trial.gaps.join(' ')}`);
  console.log(`Mutation ran out of time: ${real.filter(({ ranOutOfTime }) => ranOutOfTime).length}`);

  for (const kind of WRONG_KINDS) {
    const all = ofKind(kind);
    const byRules = all.filter(({ proof, reason }) => proof === 'unproven' && AFTER_RED_AND_GREEN.test(reason ?? ''));
    const named = proven(all).filter(({ isNamed }) => isNamed).length;
    console.log(
      `${kind}: ${all.length - proven(all).length} of ${all.length} refused (${byRules.length} after going from red to green), ${named} more named as untested`,
    );
  }
  for (const trial of falseProofs) console.log(`  FALSELY PROVEN: ${label(trial)}`);

  const timed = real.flatMap(({ seconds }) => seconds ?? []);
  const spread = (ratios: number[]): string =>
    `median ${shown(median(ratios))}, 90th percentile ${shown(percentile(ratios, 0.9))}`;
  if (timed.length > 0) {
    console.log(
      `Added by the rules of proof, in runs of the suite: ${spread(timed.map(({ verify, suite }) => verify / suite - 1))}`,
    );
    console.log(
      `Added by the build and linters, in runs of the suite: ${spread(timed.map(({ quality, suite }) => quality / suite))}`,
    );
    console.log(`Seconds for one run of the suite: ${spread(timed.map(({ suite }) => suite))}`);
  }
  return falseProofs.length === 0 && real.length > 0 && proven(real).length >= real.length * MIN_PROVEN_SHARE;
}
