export * from '../commands/parse.ts'; // TEMPORARY
