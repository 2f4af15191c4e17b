export * from './tree-files.ts'; // TEMPORARY
