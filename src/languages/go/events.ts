import { z } from 'zod';
import { parseJson } from '../report.ts';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
  ImportPath: z.string().default(''),
  FailedBuild: z.string().optional(),
});
type Event = z.infer<typeof eventSchema>;

/** Before Go 1.24, this line and the compiler's words are plain text among the events. */
const PLAIN_FAILED_BUILD = /^FAIL\t(\S+) \[(?:build|setup) failed\]/;
const FRAMING = /^ *(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|SKIP))/;
const STATES = new Map<string, GoTest['state']>([
  ['run', 'running'],
  ['cont', 'running'],
  ['pause', 'paused'],
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

export interface GoTest {
  state: 'running' | 'paused' | 'passed' | 'failed' | 'skipped';
  output: string;
}

export interface GoPackage {
  /** By full name: "TestSum/of_nothing". */
  readonly tests: Map<string, GoTest>;
  hasFailed: boolean;
  /** What was printed outside any test. */
  output: string;
  /** The compiler's words, if it refused the package. */
  buildErrors: string | null;
}

/** Reads the output of `go test -json` into packages by import path, and into the text that a person would see. */
export function readEvents(stream: string): { packages: Map<string, GoPackage>; text: string } {
  const packages = new Map<string, GoPackage>();
  const builds = new Map<string, string>();
  let text = '';
  for (const line of stream.split(/\r?\n/).filter(Boolean)) {
    const event = (line.startsWith('{') && parseJson(eventSchema, line)) || plainEvent(line);
    if (!FRAMING.test(event.Output)) text += event.Output;
    if (event.Action === 'build-output')
      builds.set(event.ImportPath, (builds.get(event.ImportPath) ?? '') + event.Output);
    if (event.Package === '') continue;
    const known = packages.get(event.Package) ?? { tests: new Map(), hasFailed: false, output: '', buildErrors: null };
    packages.set(event.Package, known);
    record(known, event, builds);
  }
  return { packages, text };
}

function plainEvent(line: string): Event {
  const failed = PLAIN_FAILED_BUILD.exec(line)?.[1];
  const event = { Action: 'build-output', Package: '', ImportPath: '', Output: `${line}\n` };
  return failed ? { ...event, Action: 'fail', Package: failed } : event;
}

function record(known: GoPackage, event: Event, builds: ReadonlyMap<string, string>): void {
  const { Action, Test, Output, FailedBuild } = event;
  if (Test === undefined) {
    known.output += Output;
    known.hasFailed ||= Action === 'fail';
    if (FailedBuild !== undefined || PLAIN_FAILED_BUILD.test(Output)) {
      known.buildErrors = builds.get(FailedBuild ?? '') ?? Output;
    }
    return;
  }
  const test = known.tests.get(Test) ?? { state: 'running', output: '' };
  known.tests.set(Test, test);
  if (test.state !== 'failed') test.state = STATES.get(Action) ?? test.state;
  if (!FRAMING.test(Output)) test.output += Output;
}
