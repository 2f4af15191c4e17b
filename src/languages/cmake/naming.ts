import { conventionalNaming, type Naming } from '../naming.ts';

const COMPILED = /\.c(?:c|pp|xx)?$/i;
const VENDORED = /(?:^|\/)(?:vendor|(?:third|3rd)[-_]?party|externals?|extern|deps|googletest|gtest|unity)\//i;
const UNIT_TEST = /(?:^|\/)unit[-_]?tests?\/|[-_]unit_?tests?\.c\w{0,2}$|[a-z\d]Tests?\.c\w{0,2}$/;
const conventional = conventionalNaming();
const isTest = (path: string): boolean => conventional.isTest(path) || UNIT_TEST.test(path);

export const naming: Naming = {
  isTest,
  isRunnableTest: (path) =>
    COMPILED.test(path) && !VENDORED.test(path) && (conventional.isRunnableTest(path) || UNIT_TEST.test(path)),
  isSource: (path) => conventional.isSource(path.replace(/\.(?:hh|hxx|inl|ipp|tpp)$/, '.h')) && !isTest(path),
};
