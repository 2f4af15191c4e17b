import { readFile } from 'node:fs/promises';
import type { Session } from '../../session.ts';
import { quote } from '../../shell-line.ts';
import type { BuildTool } from '../build-tool.ts';

const SOURCES = ['Recorder.java', 'Sources.java', 'Values.java'];
const JVM_OPTIONS = ['-Xmx256m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

/**
 * Puts an `mvn` or a `gradle` in front of the real one, which runs it under the recorder. Where the JDK cannot compile
 * the recorder, the stand-in never becomes executable, and the tests run as they always do.
 */
export async function installRecorder(tool: BuildTool, session: Session, folder: string, log: string): Promise<void> {
  for (const name of SOURCES) await session.write(`${folder}/${name}`, await readFile(new URL(name, import.meta.url)));
  const [shim, real] = [`${folder}/${tool.program}`, `${folder}/real-${tool.program}`];
  const build = `exec ${quote(real)} "$@" ${await tool.debugOptions(session, folder)}`;
  const recorder = ['java', ...JVM_OPTIONS, '-cp', folder, 'Recorder', session.root, log, 'sh', '-c', build, 'sh'];
  await session.write(shim, Buffer.from(`#!/bin/sh\nexec ${recorder.map(quote).join(' ')} "$@"\n`));
  const javac = ['javac', ...JVM_OPTIONS.map((it) => `-J${it}`), ...SOURCES.map((name) => `${folder}/${name}`)];
  await session.execute(
    `${javac.map(quote).join(' ')} && ln -s "$(command -v ${tool.program})" ${quote(real)} && chmod +x ${quote(shim)}`,
  );
}
