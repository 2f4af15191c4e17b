import { posix } from 'node:path';
import { conventionalNaming } from '../naming.ts';
import type { Naming } from '../toolchain.ts';

const CODE = /\.(?:java|kt|groovy|scala)$/;
const MAIN_SET = /(?:^|\/)src\/main\//;
const TEST_SET = /(?:^|\/)src\/(?:test\w{0,40}|\w{1,40}Test)\//;
const LANGUAGE_FOLDER = /^(?:.*?\/)??src\/\w{1,50}\/(?:java|kotlin|groovy|scala)\//;
const TEST_CLASS = /^Test|(?:Tests?|TestCase|Spec)$/;

const conventional = conventionalNaming();

/** In the standard layout the source set decides, whatever a class or a package is called. */
export const naming: Naming = {
  isTest,
  isRunnableTest: (path) => isTest(path) && CODE.test(path) && TEST_CLASS.test(posix.parse(path).name),
  isSource: (path) =>
    MAIN_SET.test(path) ? CODE.test(path) && !isTest(path) : conventional.isSource(path) && !isTest(path),
};

function isTest(path: string): boolean {
  return TEST_SET.test(path) || (!MAIN_SET.test(path) && conventional.isTest(path));
}

/** With its package where the layout tells it: "org.example.SumTest". */
export function classOf(path: string): string {
  const inSet = LANGUAGE_FOLDER.test(path) ? path.replace(LANGUAGE_FOLDER, '') : posix.basename(path);
  return inSet.replace(CODE, '').replaceAll('/', '.');
}

/** Finds the file of a class among `paths`. Two modules may each have a class of one name. */
export function sourceFinder(paths: readonly string[]): (className: string, module: string) => string | null {
  const byName = Map.groupBy(
    paths.filter((path) => CODE.test(path) && isTest(path)),
    (path) => posix.parse(path).name,
  );
  return (className, module) => {
    const parts = (className.split('$', 1)[0] ?? '').split('.');
    const alike = byName.get(parts.at(-1) ?? '') ?? [];
    const inPackage = alike.filter((path) => `/${path.replace(CODE, '')}`.endsWith(`/${parts.join('/')}`));
    const candidates = inPackage.length > 0 ? inPackage : alike;
    return candidates.find((path) => path.startsWith(posix.join(module, 'src/'))) ?? candidates[0] ?? null;
  };
}
