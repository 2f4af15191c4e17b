// The versions that set-up actions and container images name.
import { posix } from 'node:path';
import type { Requirement, RuntimeName } from '../../core/task/runtimes.ts';
import { parseConstraint } from '../versions/constraint.ts';
import type { Documents } from './documents.ts';
import type { Step } from './facts.ts';
import { VERSION_FILE } from './files.ts';

const MAX_VERSIONS_IN_INPUT = 20;
const PRE_RELEASE = /\d[-.]?(?:dev|ea|nightly|canary|rc|alpha|beta|[ab]\d|t$)/i;

/** Most actions that set up a runtime, whoever wrote them, call their input `<runtime>-version`. */
const NAMED_BY_INPUT: readonly RuntimeName[] = [
  'node',
  'bun',
  'deno',
  'python',
  'go',
  'java',
  'maven',
  'gradle',
  'cmake',
];
const RUST_ACTION = /^[\w-]+\/(?:(?:setup-)?rust-toolchain|toolchain|setup-rust(?:-action)?)@(.+)$/i;
const RUSTUP = /\brustup (?:default|override set) (\S+)/;

/** Matches the last part of an image's name, with its tag. A dev container's tag may start with the image's own version. */
const IMAGES: readonly (readonly [RuntimeName, RegExp])[] = [
  ['node', /^(?:(?:java|type)script-)?node:(?:[\d.]+-(?=\d))?(\d[\d.]*)/],
  ['python', /^python:(?:[\d.]+-(?=\d))?([23]\.[\d.]+\w*)/],
  ['go', /^go(?:lang)?:(?:[\d.]+-(?=\d))?(1\.[\d.]+\w*)/],
  ['rust', /^rust:(1\.\d\d[\d.]*)(?!-\d)/],
  ['bun', /^bun:(\d[\d.]*)/],
  ['deno', /^deno:(?:[a-z]+-)?(\d[\d.]*)/],
  ['java', /^(?:java|openjdk|eclipse-temurin|amazoncorretto):(?:[\d.]+-(?=\d))?(\d+)/],
  ['java', /^(?:maven|gradle):.*(?:jdk|temurin|corretto)-?(\d+)/],
  ['maven', /^maven:(\d\.[\d.]+)/],
  ['gradle', /^gradle:(\d[\d.]*)/],
];

/** Returns nothing for a pre-release, or for text that is no version. */
export function tested(runtime: RuntimeName, written: string | undefined, file: string): Requirement[] {
  const version = written?.trim();
  const isRelease = version && !PRE_RELEASE.test(version) && parseConstraint(runtime, version) !== null;
  return isRelease ? [{ runtime, kind: 'tested', version, file }] : [];
}

/** A manifest that an input such as `go-version-file` names is read with the other manifests. */
export function versionsOfStep({ file, uses, with: inputs, run }: Step, documents: Documents): Requirement[] {
  if (run !== null) return tested('rust', RUSTUP.exec(run)?.[1], file);
  const rustRef = RUST_ACTION.exec(uses ?? '')?.[1];
  if (rustRef) {
    // One action takes the toolchain from its own ref.
    const named = inputs.toolchain ?? inputs['rust-version'] ?? /^(?:stable|1\.\d\d(?:\.\d+)?)$/.exec(rustRef)?.[0];
    return tested('rust', named, file);
  }
  return NAMED_BY_INPUT.flatMap((runtime) => {
    const versions = inputs[`${runtime}-version`]?.split('\n', MAX_VERSIONS_IN_INPUT);
    if (versions?.some(Boolean)) return versions.flatMap((version) => tested(runtime, version, file));
    const path = posix.normalize(inputs[`${runtime}-version-file`] ?? '');
    return VERSION_FILE.test(path) ? tested(runtime, documents.text(path)?.match(/^[^#\s]\S*/m)?.[0], path) : [];
  });
}

export function versionsOfImage(image: string, file: string): Requirement[] {
  const name = posix.basename(image.trim().toLowerCase());
  return IMAGES.flatMap(([runtime, pattern]) => tested(runtime, pattern.exec(name)?.[1], file));
}
