import type { Section } from '../../agent/sections.ts';
import type { Obstacle } from '../../core/task/notes.ts';
import type { UsedRuntime } from '../../core/task/runtimes.ts';
import { WORKFLOW } from '../../environment/ci/files.ts';
import type { EnvironmentPlan } from '../../environment/plan.ts';
import type { Project } from '../../languages/project.ts';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { count, paragraphs } from '../../lib/format.ts';
import { shorten } from '../../lib/text.ts';
import { testFilesOf, withShortTraces } from '../shared/obstacle.ts';

const TESTING_CI =
  /^\.github\/workflows\/[^/]*(?:test|ci|build|main|check)[^/]*\.ya?ml$|^\.(?:travis|gitlab-ci)\.yml$|^\.circleci\/config\.yml$/i;
/** The files that tell how a repository is built and tested, the most telling first. */
const GUIDES = [
  TESTING_CI,
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|CMakeLists\.txt)$/,
  /(?:^|\/)(?:tox\.ini|pytest\.ini|Makefile|[^/]*requirements[^/]*\.txt|(?:docker-)?compose[^/]*\.ya?ml|\.env\.\w+|run_?tests\.\w+)$/i,
  /^\.github\/workflows\/|(?:^|\/)(?:Dockerfile|CONTRIBUTING\.\w+|README\.\w+)$/i,
];
/** A guide often only names the script that does the work. */
const SCRIPT = /^(?:\.?ci|bin|scripts?|tools)\/[^.]+$|\.(?:ba)?sh$/;
/** Badges, pictures and licence comments, which often fill the start of a README or a POM. */
const DECORATION =
  /\[?!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)(?:\]\([^)\n]{0,500}\))? ?|<img [^>]{0,1000}>|<!--[^<]{0,2000}?-->/g;
const MAX_SCRIPTS_SHOWN = 3;
const MAX_ENTRIES_SHOWN = 8;
const MAX_GUIDE_DEPTH = 3;
const MAX_GUIDES_SHOWN = 8;
const MAX_GUIDE_CHARS = 2500;
const MAX_TEST_FILES_SHOWN = 12;

export interface Situation {
  readonly files: TreeFiles;
  readonly plan: EnvironmentPlan;
  readonly project: Project;
  readonly runtimes: readonly UsedRuntime[];
  readonly obstacle: Obstacle;
  /** A recipe that used to work, and how it fails now. */
  readonly outdated: string | null;
}

export function guidesIn({ entries }: TreeFiles, project: Project): TreeFile[] {
  const depth = ({ path }: TreeFile): number => path.split('/').length;
  const rank = (file: TreeFile): number => {
    const kind = GUIDES.findIndex((pattern) => pattern.test(file.path));
    return kind + (file.path.startsWith('.') ? 0 : depth(file) - 1);
  };
  // Beside a workflow that is named for the tests, the others only release, scan or tidy up.
  const hasTestingWorkflow = entries.some(({ path }) => WORKFLOW.test(path) && TESTING_CI.test(path));
  return entries
    .filter(({ path }) => !hasTestingWorkflow || !WORKFLOW.test(path) || TESTING_CI.test(path))
    .filter((file) => depth(file) <= MAX_GUIDE_DEPTH && GUIDES.some((pattern) => pattern.test(file.path)))
    .filter(({ path }) => !project.isTest(path) || /requirements|run_?tests/.test(path))
    .sort((a, b) => rank(a) - rank(b));
}

/** Shows what a model would otherwise spend its first turns on. All of it comes from the base commit. */
export async function briefing(situation: Situation): Promise<Section[]> {
  const { files, project, obstacle, outdated } = situation;
  const tests = testFilesOf(project, files).map(({ path }) => path);
  const stride = Math.ceil(tests.length / MAX_TEST_FILES_SHOWN);
  const guides = await excerpts(files, guidesIn(files, project).slice(0, MAX_GUIDES_SHOWN));
  const named = files.entries.filter(({ path }) => SCRIPT.test(path) && guides.some((text) => text.includes(path)));
  const scripts = await excerpts(files, named.slice(0, MAX_SCRIPTS_SHOWN));
  const layout = paragraphs(
    `At the root: ${listRoot(files)}`,
    `${count(tests.length, 'test file')}, such as: ${tests.filter((_, index) => index % stride === 0).join(' ')}`,
  );
  return [
    { tag: 'layout', text: layout, share: 0.03 },
    { tag: 'files', text: paragraphs(...guides, ...scripts), share: 0.2, need: 'spare' },
    { tag: 'detected', text: describeDetected(situation), share: 0.03 },
    {
      tag: 'how_it_failed',
      text: paragraphs(obstacle.summary, withShortTraces(obstacle.detail)),
      share: 0.04,
      need: 'vital',
    },
    { tag: 'recipe_that_stopped_working', text: outdated, share: 0.05 },
  ];
}

function excerpts(files: TreeFiles, wanted: readonly TreeFile[]): Promise<string[]> {
  return Array.fromAsync(files.readMany(wanted), ({ file, bytes }) => {
    const text = bytes
      .toString('utf8', 0, 4 * MAX_GUIDE_CHARS)
      .replaceAll(DECORATION, '')
      .replaceAll(/\n\s*\n/g, '\n');
    return `==> ${file.path}\n${shorten(text.trim(), MAX_GUIDE_CHARS)}`;
  });
}

/** Lists the root, and what each small folder holds. */
function listRoot({ entries }: TreeFiles): string {
  const topOf = (path: string): string => path.replace(/\/.*/s, '/');
  const listed = [...Map.groupBy(entries, ({ path }) => topOf(path))].map(([top, inside]) => {
    const names = new Set(inside.map(({ path }) => topOf(path.slice(top.length))));
    return top.endsWith('/') && names.size <= MAX_ENTRIES_SHOWN ? `${top}{${[...names].join(',')}}` : top;
  });
  return listed.join(' ');
}

function describeDetected({ plan: { settings, requirements }, project, runtimes, obstacle }: Situation): string {
  const { setup, before_test, build, env, services, projects } = settings;
  const isSet = (value: unknown): boolean =>
    value !== null && (typeof value !== 'object' || Object.keys(value).length > 0);
  const given = JSON.stringify({ setup, before_test, build, env, services, projects }, (key, value: unknown) =>
    key === '' || isSet(value) ? value : undefined,
  );
  return [
    `${project.description}. Test command: ${project.testCommand ?? 'none'}`,
    `The install ${obstacle.isInstalled ? 'works' : 'fails'}. Runtimes: ${runtimes.map(({ runtime, version }) => `${runtime} ${version}`).join(', ') || 'none'}`,
    ...requirements.map(({ runtime, kind, version, file }) => `${file}: ${runtime} ${version} (${kind})`),
    ...(given === '{}' ? [] : [`Settings in force, from agent.yml or read from the repository: ${given}`]),
  ].join('\n');
}
