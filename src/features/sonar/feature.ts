import type { Feature, StageContext } from '../../core/runner/stage.ts';
import type { Finding } from '../../core/task/evidence.ts';
import type { Attempt } from '../../core/task/state.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import { count } from '../../lib/format.ts';
import {
  findingWithoutLocation,
  judgeQuality,
  MAX_FINDINGS,
  noResult,
  type ToolReport,
  toFinding,
} from '../../stages/quality/stage.ts';
import type { QualityGate } from './api.ts';
import type { Sonar, SonarReport } from './sonar.ts';

const ISSUE_CATEGORY = 'sonarqube ';
const GATE_WORDS: Record<QualityGate['status'], string> = {
  OK: 'the quality gate passed',
  WARN: 'the quality gate passed with a warning',
  ERROR: 'the quality gate failed',
  NONE: 'there is no quality gate',
};

/** Adds the operator's SonarQube to the quality stage. */
export function sonar(analyse: Sonar): Feature {
  const ask = async ({ state, mirror: { trees }, signal }: StageContext): Promise<ToolReport> => {
    const [base, change] = [await trees.files(pinsOf(state).base), await trees.files(changeOf(state).tree)];
    return sonarOpinion(await analyse(base, change, signal), state.attempts);
  };
  return { wrapStages: { quality: (context) => judgeQuality(context, [ask]) } };
}

/** The operator's quality gate decides whether new issues block. Without a gate, every new issue blocks. */
export function sonarOpinion(report: SonarReport | null, attempts: readonly Attempt[]): ToolReport {
  if (!report) return noResult('The change touches no file that SonarQube analyses.');
  const { gate, leftOver } = report;
  const issues = report.issues.map((issue) => toFinding(issue, ISSUE_CATEGORY + issue.rule, 'Reported by SonarQube.'));
  const conditions = gate.failedConditions.join('; ');
  const resolved = countResolved(attempts, issues);
  const summary = [
    `SonarQube: ${GATE_WORDS[gate.status]}${conditions && ` (${conditions})`}.`,
    `${count(issues.length + resolved, 'new issue')} found, ${resolved} resolved.`,
    leftOver && `Its scratch project ${leftOver} could not be deleted.`,
  ];

  const blocking = gate.status === 'ERROR' || gate.status === 'NONE' ? issues.slice(0, MAX_FINDINGS) : [];
  if (gate.status === 'ERROR' && blocking.length === 0) {
    blocking.push(findingWithoutLocation('sonarqube-gate', "SonarQube's quality gate failed.", conditions));
  }
  return { hasJudged: true, summary: summary.filter(Boolean).join(' '), findings: blocking };
}

/** Counts the issues that blocked earlier attempts and are now gone. Line numbers shift, so they are ignored. */
function countResolved(attempts: readonly Attempt[], present: readonly Finding[]): number {
  const tally = (findings: readonly Finding[]): Map<string, Finding[]> =>
    Map.groupBy(findings, ({ category, path, title }) => JSON.stringify([category, path, title]));
  const most = new Map<string, number>();
  for (const { candidate } of attempts) {
    const issues = candidate?.verdicts.quality?.blocking.filter(({ category }) => category.startsWith(ISSUE_CATEGORY));
    for (const [key, alike] of tally(issues ?? [])) most.set(key, Math.max(most.get(key) ?? 0, alike.length));
  }
  const open = tally(present);
  return [...most].reduce((sum, [key, seen]) => sum + Math.max(0, seen - (open.get(key)?.length ?? 0)), 0);
}
