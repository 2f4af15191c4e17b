// The work that runs on a worker thread. It uses no network.
export { writeIndex } from './repodata.ts';
export { defaultChannel, solve } from './solve.ts';
export { unpack } from './unpack.ts';
