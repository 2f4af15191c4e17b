export * from './safe-markdown.ts'; // TEMPORARY
