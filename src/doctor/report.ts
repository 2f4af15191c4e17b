import { exactLine, oneLine, paragraphs } from '../lib/format.ts';
import { MAX_RECIPE_BYTES } from '../messages/recipe.ts';
import { fenced, phrase } from '../messages/safe-markdown.ts';
import { type Diagnosis, isReady, type Readiness } from '../store/readiness.ts';

const MARKS: Record<Diagnosis['status'], string> = { ok: '✓', warning: '!', problem: '✗' };

export function doctorReport(readiness: Readiness): string {
  const file = suggestedSettings(readiness);
  return paragraphs(
    isReady(readiness) ? '**Ready.**' : '**Not ready.**',
    ...readiness.diagnoses.map(({ subject, status, finding, cure, detail }) => {
      return paragraphs(
        `${MARKS[status]} **${subject}:** ${phrase([finding, cure].filter(Boolean).join(' '), 1500)}`,
        detail && fenced(detail, 3000),
      );
    }),
    file && `For \`.github/agent.yml\`:\n\n${fenced(file, MAX_RECIPE_BYTES, 'yaml')}`,
  );
}

/** Detected values are only a comment, since detection adapts to the repository and a copied setting would go stale. */
export function suggestedSettings({ diagnoses, trial }: Readiness): string | null {
  if (!trial) return null;
  const lines = [...new Set(diagnoses.flatMap(({ settings = [] }) => settings))];
  const limits = lines.filter((line) => line.startsWith('limits.')).map((line) => line.replace('limits.', '  '));
  return [
    `# Detected: ${oneLine(trial.toolchain)}${trial.testCommand ? `, tested by: ${exactLine(trial.testCommand)}` : ''}`,
    ...lines.filter((line) => !line.startsWith('limits.')),
    `proof: ${trial.tests?.passed ? 'required' : 'preferred'}`,
    ...(limits.length > 0 ? ['limits:', ...limits] : []),
  ].join('\n');
}
