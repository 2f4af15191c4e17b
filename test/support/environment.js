import { TestEnvironment } from 'jest-environment-node';

/** Tells `afterEach` hooks whether their test failed, which jest does not. */
export default class extends TestEnvironment {
  handleTestEvent({ name }) {
    if (name === 'test_start') this.global.testHasFailed = false;
    if (name === 'test_fn_failure' || name === 'hook_failure') this.global.testHasFailed = true;
  }
}
