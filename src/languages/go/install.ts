import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { refused, withCure } from '../steps.ts';

/** Go would otherwise download whichever toolchain a `go.mod` asks for. */
export const GO_ENV = { GOTOOLCHAIN: 'local' };

/** Kept in HOME, so that a model's own go commands get them too. Go before 1.23 has no telemetry. */
const SETTLE = "go env -w GOTOOLCHAIN=local 'GOFLAGS=-modcacherw -buildvcs=false' && { go telemetry off || true; }";
const MODULE = /^[a-z\d][\w.~-]{0,200}(?:\/[\w.~-]{1,200}){0,20}(?:@\w[\w.+-]{0,100})?$/i;
const TOO_OLD = /requires go >= ([\d.]{1,20})/;

export interface Layout {
  /** The patterns that match every package. */
  readonly packages: readonly string[];
  readonly isVendored: boolean;
}

/** Go has no install scripts. Only an install that may run them is kept, so only that one fills the build cache. */
export async function install(session: Session, layout: Layout, isKept: boolean): Promise<StepResult> {
  const found = await session.step('go version', { env: GO_ENV });
  if (!found.ok) return withCure(found, () => "Go is not installed. Install it, and put `go` on Redgreen's PATH.");
  const settled = await session.step(SETTLE, { env: GO_ENV });
  if (!settled.ok) return settled;

  const step = await session.install(layout.isVendored ? 'go list -m' : 'go mod download', GO_ENV);
  if (!step.ok) return withCure(step, newerGo);
  // Code that does not compile is for the test run to report. `-exec true` builds the tests without running them.
  const packages = layout.packages.map(quote).join(' ');
  if (isKept) await session.execute(`go test -vet=off -exec true ${packages}; go vet ${packages}`, { env: GO_ENV });
  return step;
}

export async function add(session: Session, modules: readonly string[], layout: Layout): Promise<StepResult> {
  const command = `go get ${modules.map(quote).join(' ')}`;
  const wrong = modules.find((name) => !MODULE.test(name));
  if (wrong === undefined) return session.install(layout.isVendored ? `${command} && go mod vendor` : command, GO_ENV);
  return refused(command, `${JSON.stringify(wrong)} is not a Go module. Give its path, or path@version.`);
}

function newerGo(output: string): string | null {
  const version = TOO_OLD.exec(output)?.[1];
  return version ? `This machine's Go is too old. Install Go ${version} or later.` : null;
}
