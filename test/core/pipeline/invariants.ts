import assert from 'node:assert/strict';
import { next } from '../../../src/core/pipeline/next.ts';
import { summarise } from '../../../src/core/pipeline/progress.ts';
import { isAboutDocument } from '../../../src/core/task/state.ts';

/** No run of stages between two stops is longer, whatever the settings. */
const MAX_STEPS = 150;
const GATES = ['reviewer', 'tester', 'security'];
const SERIOUS = ['critical', 'high'];
const TOLERATED = { paranoid: [], strict: ['low'], relaxed: ['high', 'medium', 'low'] };

/** Records what stages said about each tree, independently of the pipeline's verdicts, and checks each step against that. */
export class InvariantChecker {
  #said = new Map();
  #vetoed = new Set();
  #steps = 0;
  #rulings = 0;
  #approved = null;
  #sawOutsider = false;
  #cleanMerges = new Set();
  #publishing = null;

  /** Throws when a step breaks an invariant. */
  see(before, event, after) {
    this.#steps = before.status === 'running' ? this.#steps + 1 : 0;
    assert(this.#steps <= MAX_STEPS, 'The task never stops');
    if (after.round !== before.round) this.#rulings = 0;
    if (after !== before) this.#commanded(before, event, after);
    if (event.type === 'outcome') this.#ended(before, event, after);
    this.#shown(after);
  }

  #ended(before, { stage, outcome }, after) {
    const tree = before.candidate?.change.tree;
    if (outcome.status === 'errored' && stage !== 'arbiter') {
      assert.equal(after.attempts.length, before.attempts.length, 'An error used up an attempt');
    }
    if (stage === 'merge' && outcome.output?.conflicts.length === 0) this.#cleanMerges.add(outcome.output.tree);
    if (stage === 'code')
      assert(before.done.prepare || isAboutDocument(before), 'The coder ran before the baseline ended');
    if (outcome.output?.extent === 'all') this.#of(tree).hasPassedWhole = true;
    if (stage === 'deliver') this.#pushing(before);
    if (stage === 'arbiter' && outcome.status === 'passed')
      this.#ruled(tree ?? after.candidate?.change.tree, outcome.output.ruling);
    else if (tree) this.#heard(tree, stage, outcome, before.policy.reviewMode);
  }

  #commanded(before, { type, fromOutsider }, after) {
    if (fromOutsider) this.#sawOutsider = true;
    if (['approve', 'publish'].includes(type) && before.stop?.cause === 'push-approval')
      this.#approved = before.candidate.change.tree;
    if (type === 'publish') this.#published(after.candidate.change.tree);
  }

  #heard(tree, stage, { status, output }, mode) {
    const said = this.#of(tree);
    if (status === 'skipped' && stage === 'quality') said.quality = 'passed';
    if (status !== 'passed') return;
    said[stage] = 'passed';
    if (stage === 'guard') said.isDocumentAlone = output?.isAlone;
    if (!output?.findings) return;
    const tolerated = stage === 'quality' ? [] : (TOLERATED[mode] ?? ['medium', 'low']);
    if (output.findings.some(({ severity }) => !tolerated.includes(severity))) said[stage] = 'objected';
    if (output.findings.some(({ basis }) => basis))
      said[stage] = output.findings[0].basis === 'tool' ? 'broken' : 'objected';
    if (output.unseen.length > 0) said[stage] = 'partial';
    // The tester has judged its own tests, and no other check has.
    if (output.extendedTree) this.#of(output.extendedTree).tester = said.tester;
    if (stage === 'security' && output.findings.some(({ severity }) => SERIOUS.includes(severity))) {
      said.security = 'vetoed';
      this.#vetoed.add(tree);
    }
  }

  #ruled(tree, ruling) {
    assert(++this.#rulings <= 2, 'The arbiter ruled three times in a round');
    const said = this.#of(tree);
    if (ruling !== 'approve') return;
    for (const check of Object.keys(said)) if (said[check] === 'objected') said[check] = 'dismissed';
  }

  /** A part of the suite never makes a change proven, green or ready for approval. */
  #shown(state) {
    const { candidate, stop } = state;
    if (candidate?.verdicts.verify?.status !== 'passed' || this.#of(candidate.change.tree).hasPassedWhole) return;
    assert.equal(candidate.evidence, null, 'There is evidence without the whole suite');
    assert(stop?.cause !== 'push-approval' && !next(state).includes('commit'), 'A push is due without the whole suite');
    if (state.status === 'running') return;
    const { conclusion } = summarise(state).conclusions.find(({ check }) => check === 'tester');
    assert(!['success', 'neutral'].includes(conclusion), 'The tester is green without the whole suite');
  }

  #published(tree) {
    assert.equal(this.#of(tree).guard, 'passed', 'Published past the guard');
    assert(!this.#vetoed.has(tree), 'Published past a veto');
    this.#publishing = tree;
  }

  #pushing(state) {
    const { tree } = state.commit;
    assert.equal(tree, state.candidate.change.tree, 'The checks are about another tree than the commit');
    const { pushApproval } = state.policy;
    const isUnseen = pushApproval === 'outsiders' && this.#sawOutsider && !this.#cleanMerges.has(tree);
    assert(!(pushApproval === 'always' || isUnseen) || this.#approved === tree, 'Pushed without approval');
    if (state.publishing) return assert.equal(tree, this.#publishing, 'Nobody asked to publish this tree');

    const said = this.#of(tree);
    const hasQuality = state.policy.stages.quality !== false && !said.isDocumentAlone;
    const checks = said.isDocumentAlone ? ['reviewer', 'security'] : ['verify', ...GATES];
    for (const check of ['guard', ...checks, ...(hasQuality ? ['quality'] : [])]) {
      assert(['passed', 'dismissed'].includes(said[check]), `Pushed with ${check} at ${said[check]}`);
    }
    for (const { check, conclusion } of summarise(state).conclusions) {
      assert(conclusion !== 'success' || said[check] === 'passed', `${check} is green and did not pass`);
    }
  }

  #of(tree) {
    if (!this.#said.has(tree)) this.#said.set(tree, {});
    return this.#said.get(tree);
  }
}
