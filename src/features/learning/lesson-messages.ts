export * from './lessons/messages.ts'; // TEMPORARY
