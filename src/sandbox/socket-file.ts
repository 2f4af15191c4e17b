export * from './sockets.ts'; // TEMPORARY
