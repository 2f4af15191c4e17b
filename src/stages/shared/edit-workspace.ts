import { posix } from 'node:path';
import parseDiff from 'parse-diff';
import type { Tool } from '../../agent/tool.ts';
import { bashTool } from '../../agent/tools/bash.ts';
import { editTool, writeTool } from '../../agent/tools/edit.ts';
import type { WritePolicy } from '../../agent/tools/files.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { pinsOf } from '../../core/task/state.ts';
import type { Project, StepResult } from '../../languages/project.ts';
import { CaptureError, type Checkout } from '../../workspace/checkout.ts';
import { GitError } from '../../workspace/git.ts';
import type { FileChange } from '../../workspace/trees.ts';
import { readingTools } from './ask.ts';

/** The only new lockfile that joins a change: Go requires it, while other repositories may choose to have none. */
const NEW_LOCKFILE = /(?:^|\/)go\.sum$/;
const MAX_NAMED_PATHS = 10;

/** `omissions` says which of the listed files are not in the tree, and why. The model is told of each only once. */
type CollectedChanges = (Formatted & { readonly omissions: readonly string[] }) | { readonly problem: string };

type InstallResult =
  | { readonly ok: true; readonly paths: readonly string[] }
  | Extract<StepResult, { ok: false }>
  | { readonly problem: string };

/** A checkout that a model edits. Only the model's own edits are collected from it. */
export class EditWorkspace implements AsyncDisposable {
  readonly project: Project;
  readonly checkout: Checkout;
  readonly refusedHosts = new Set<string>();
  /** The manifests and lockfiles that `add` wrote. */
  readonly #installedFiles = new Set<string>();
  readonly #reportedOmissions = new Set<string>();
  readonly #context: StageContext;
  readonly #from: string;
  /** The tracked files as the model found them, with whatever the install rewrote. */
  readonly #initialTree: Promise<string>;

  private constructor(context: StageContext, checkout: Checkout, project: Project, from: string) {
    this.#context = context;
    this.checkout = checkout;
    this.project = project;
    this.#from = from;
    // This is the checkout's first command, and runs while the model thinks. An error is thrown where it is awaited.
    this.#initialTree = checkout.capture().catch((error: unknown) => {
      // No model has touched the checkout yet, so it is git that failed.
      throw error instanceof CaptureError ? new GitError(error.message) : error;
    });
    this.#initialTree.catch(() => {});
  }

  /** The model sees the tree `shown`, and its edits are applied to `from`. */
  static async open(context: StageContext, from: string, shown: string = from): Promise<EditWorkspace> {
    const project = await context.checkouts.project(from);
    return new EditWorkspace(context, await context.checkouts.editable(shown), project, from);
  }

  tools(policy: WritePolicy): Tool[] {
    const { sandbox } = this.checkout;
    const timeoutMs = this.#context.task.settings.limits.command_seconds * 1000;
    const { programFolders, env, serve } = this.project;
    const bash = bashTool(sandbox, { timeoutMs, programFolders, env, serve });
    return [
      ...readingTools(this.#context, this.checkout, () => this.#currentTree()),
      bash,
      editTool(sandbox, policy),
      writeTool(sandbox, policy),
    ];
  }

  /** Installs packages. The files that this writes join the change, whether or not the model lists them. */
  async add(packages: readonly string[], folder: string): Promise<InstallResult> {
    const { checkout, project } = this;
    if (!project.add) return { problem: 'Packages cannot be added in this repository.' };
    try {
      const before = await checkout.capture([...this.#installedFiles]);
      const untracked = new Set(await checkout.leftOut());
      const step = await this.#context.checkouts.addPackages(checkout, packages, folder);
      if (!step.ok) {
        for (const host of step.refusedHosts) this.refusedHosts.add(host);
        return step;
      }
      // `leftOut` describes the latest capture, so the files that the install wrote must be captured first.
      await checkout.capture([...this.#installedFiles]);
      const created = (await checkout.leftOut()).filter((path) => !untracked.has(path) && NEW_LOCKFILE.test(path));
      const after = await checkout.capture([...this.#installedFiles, ...created]);
      const paths = (await this.#context.mirror.trees.changes(before, after)).map(({ path }) => path);
      for (const path of paths) this.#installedFiles.add(path);
      return { ok: true, paths };
    } catch (error) {
      if (error instanceof CaptureError) return { problem: `Your changes could not be read. ${error.message}` };
      throw error;
    }
  }

  /** Returns the formatted tree with the model's edits to paths that `keep` accepts. A new file counts only if it is listed. */
  async collectChanges(
    files: readonly string[],
    keep: (path: string) => boolean = () => true,
  ): Promise<CollectedChanges> {
    const { trees } = this.#context.mirror;
    const listed = [...files, ...this.#installedFiles]
      .flatMap((path) => this.#relative(path) ?? [])
      .filter((path) => !this.#isGenerated(path));
    const initialTree = await this.#initialTree;
    try {
      const captured = await this.checkout.capture(listed);
      const edits = await trees.changes(initialTree, captured);
      const isByproduct = await this.#byproductMatcher();
      const kept = edits.filter((edit) => keep(edit.path) && (listed.includes(edit.path) || !isByproduct(edit)));
      const isWhole = initialTree === this.#from && kept.length === edits.length;
      const formatted = await format(
        this.#context,
        this.#from,
        isWhole ? captured : await trees.graft(this.#from, kept),
      );
      const refused = edits.map(({ path }) => path).filter((path) => !keep(path));
      const omissions = new Set(await this.#omissions(files, captured, refused)).difference(this.#reportedOmissions);
      for (const omission of omissions) this.#reportedOmissions.add(omission);
      return { ...formatted, omissions: [...omissions] };
    } catch (error) {
      if (error instanceof CaptureError) return { problem: `Your changes could not be read. ${error.message}` };
      throw error;
    }
  }

  /** New files that `collectChanges` left out although the added lines mention them. */
  async forgotten(tree: string): Promise<string[]> {
    const diff = await this.#context.mirror.trees.diff(this.#from, tree);
    const added = changedLines(diff).filter((line) => line.startsWith('+'));
    const words = new Set(added.join('\n').split(/[^\p{L}\p{N}_-]+/u));
    return (await this.checkout.leftOut()).filter(
      (path) => words.has(posix.parse(path).name) && !this.#isGenerated(path),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.checkout.sandbox.close();
    await Promise.allSettled([this.#initialTree]);
  }

  async #omissions(files: readonly string[], captured: string, refused: readonly string[]): Promise<string[]> {
    if (files.length === 0) return [];
    const { trees } = this.#context.mirror;
    const known = [...new Set([...(await trees.paths(await this.#initialTree)), ...(await trees.paths(captured))])];
    const omissions: string[] = [];
    for (const rawPath of files) {
      const reason = await this.#whyOmitted(this.#relative(rawPath), known, refused);
      if (reason) omissions.push(`\`${rawPath}\` is in \`files\`, but ${reason}`);
    }
    return omissions;
  }

  async #whyOmitted(path: string | null, known: readonly string[], refused: readonly string[]): Promise<string | null> {
    if (path === null) return 'it is not a path inside the checkout, so it is left out.';
    if (this.#isGenerated(path))
      return 'the build generates it and the repository does not keep it, so it is left out.';
    const isWithin = (other: string): boolean => other === path || other.startsWith(`${path}/`);
    const excluded = refused.filter(isWithin);
    if (excluded.length > 0) return `this stage may not change that, so it leaves out ${listPaths(excluded)}.`;
    if (known.includes(path)) return null;
    const ignored = await this.checkout.ignoredIn([path]);
    if (ignored.length > 0)
      return `a folder does not bring what git ignores: ${listPaths(ignored)}. List each file that the change needs.`;
    return known.some(isWithin)
      ? null
      : 'it is left out: there is no such file, or it lies in another git repository or behind a symbolic link.';
  }

  /** The tracked files as the model has them now. */
  #currentTree(): Promise<string> {
    return this.checkout.capture().catch((error: unknown) => {
      if (error instanceof CaptureError) return this.#from;
      throw error;
    });
  }

  #isGenerated(path: string): boolean {
    return this.project.generatedFiles?.includes(path) ?? false;
  }

  #relative(rawPath: string): string | null {
    const path = posix.relative(this.checkout.sandbox.root, posix.resolve(this.checkout.sandbox.root, rawPath.trim()));
    return path === '' || path.split('/')[0] === '..' || path.includes('\0') ? null : path;
  }

  /** Matches the tracked files that the test suite rewrites on each run, which are not the model's edits. */
  async #byproductMatcher(): Promise<(edit: FileChange) => boolean> {
    const { checkouts, state } = this.#context;
    const { rewrites } = await checkouts.baseline(pinsOf(state).base);
    return ({ path, after }) => {
      const isCode = this.project.isSource(path) || this.project.isRunnableTest(path);
      return rewrites.some((rewrite) => rewrite.path === path && (!isCode || rewrite.blob === (after?.blob ?? null)));
    };
  }
}

function listPaths(paths: readonly string[]): string {
  return paths.slice(0, MAX_NAMED_PATHS).join(', ') + (paths.length > MAX_NAMED_PATHS ? ' and more' : '');
}

interface Formatted {
  readonly tree: string;
  /** Why the formatter failed. `tree` is then the unformatted tree. */
  readonly formatError: string | null;
}

/**
 * Runs the repository's `format` command, and keeps what it does to the files that were edited since `from`. It runs
 * in a checkout of its own, so that what it does to other files is never mistaken for a model's edit.
 */
export async function format(
  { checkouts, mirror: { trees } }: StageContext,
  from: string,
  tree: string,
): Promise<Formatted> {
  const project = await checkouts.project(tree);
  const edited = new Set((await trees.changes(from, tree)).map(({ path }) => path));
  if (!project.format || edited.size === 0) return { tree, formatError: null };

  await using checkout = await checkouts.editable(tree);
  const step = await project.format(checkout.sandbox);
  if (!step.ok)
    return { tree, formatError: `The repository's formatter, \`${step.command}\`, failed:\n${step.output}` };
  const changes = await trees.changes(tree, await checkout.capture());
  const kept = changes.filter(({ path }) => edited.has(path));
  return { tree: await trees.graft(tree, kept), formatError: null };
}

/** The added and removed lines of a unified diff, each with its `+` or `-`. */
export function changedLines(diff: string): string[] {
  const changes = parseDiff(diff).flatMap(({ chunks }) => chunks.flatMap((chunk) => chunk.changes));
  return changes.map(({ content }) => content).filter((line) => /^[+-]/.test(line));
}
