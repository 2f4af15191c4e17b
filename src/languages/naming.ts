import { posix } from 'node:path';
import type { Project } from './project.ts';

/** Classifies a repository's files by their paths. */
export type Naming = Pick<Project, 'isTest' | 'isRunnableTest' | 'isSource'>;

const TEST_FOLDER = /^(?:tests?|specs?|e2e|testdata|test-d|__(?:tests?|mocks|snapshots|fixtures)__)$/i;
const SUPPORT_FOLDER = /^_{0,2}(?:fixtures?|support|helpers?|mocks?|snapshots|testdata|test-d)_{0,2}$/i;
const TEST_NAME = /^(?:tests?\.|test_)|[._-](?:tests?|spec|test-d)\.|\.(?:snap|bats)$/i;
/** `test-sum.js` is a test, but `src/test-runner.js` is more likely part of the program. */
const TEST_PREFIX = /^(?!(?:src|lib)\/)(?:.*\/)?test-[^/]{1,255}$/i;
const TEST_CLASS = /[a-z\d](?:Tests?|Spec)\.(?:java|kt|scala|groovy|cs|php|swift)$/;
const SUPPORT_NAME = /^(?:_|(?:test[_-])?(?:setup|helpers?|common|support)\.[a-z]+$)|\.d\.[cm]?ts$|\.test-d\./i;
const PROSE_FOLDER = /^(?:docs?|examples?|benchmarks?|\.github)\//i;
const CONFIGURATION = /^\.|\.(?:config|conf)\.[cm]?[jt]s$|\.d\.[cm]?ts$/i;
const CODE_EXTENSIONS = new Set(
  `js jsx cjs mjs ts tsx cts mts vue svelte astro coffee py go rs java kt scala groovy clj c h cc cpp cxx hpp m mm cs fs
   swift rb php pl pm t lua r jl ex exs erl hs ml dart zig nim sh bash zsh bats ps1 awk`.split(/\s+/),
);

/** The conventions that most ecosystems share. `runnable` matches the files that the test runner can load. */
export function conventionalNaming(runnable: RegExp = /./): Naming {
  return {
    isTest,
    isRunnableTest: (path) => isTest(path) && isCode(path) && runnable.test(path) && !isSupport(path),
    isSource: (path) =>
      isCode(path) && !isTest(path) && !PROSE_FOLDER.test(path) && !CONFIGURATION.test(posix.basename(path)),
  };
}

function isTest(path: string): boolean {
  const name = posix.basename(path);
  const isNamedAsTest = TEST_NAME.test(name) || TEST_CLASS.test(name) || TEST_PREFIX.test(path);
  return inFolder(path, TEST_FOLDER) || (isNamedAsTest && (isCode(path) || /\.snap(?:shot)?$/.test(name)));
}

function isSupport(path: string): boolean {
  const name = posix.basename(path);
  if (/\.(?:test|spec)\.[a-z]+$/i.test(name)) return inFolder(path, /^_{0,2}fixtures?_{0,2}$/i);
  return inFolder(path, SUPPORT_FOLDER) || SUPPORT_NAME.test(name);
}

function isCode(path: string): boolean {
  return CODE_EXTENSIONS.has(posix.extname(path).slice(1).toLowerCase());
}

function inFolder(path: string, folder: RegExp): boolean {
  return path
    .split('/')
    .slice(0, -1)
    .some((segment) => folder.test(segment));
}
