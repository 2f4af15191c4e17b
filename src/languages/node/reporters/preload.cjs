// Loaded into every Node process of a test command, in the sandbox, on any Node from 8. It notices the process that
// is a test runner, whatever started it, and makes that one write a report.
const { appendFileSync, realpathSync } = require('fs');
const Module = require('module');

const PROGRAMS = {
  jest: /\/node_modules\/jest(?:-cli)?\/bin\/jest\.js$/,
  mocha: /\/node_modules\/mocha\/bin\/_?mocha(?:\.c?js)?$/,
  vitest: /\/node_modules\/vitest\/vitest\.mjs$/,
  ava: /\/node_modules\/ava\/(?:entrypoints\/)?cli\.m?js$/,
};
const UNWANTED_FLAG = /^--(?:watch|watchAll|bail|coverage|fail-fast)(?:=true)?$/;

const watch = JSON.parse(process.env.REDGREEN_WATCH || 'null');

/** Returns the runner's arguments. A runner that the tests themselves start is left alone, since it gets no `watch`. */
function claim(runner, args) {
  const report = `${watch.log}-${process.pid}-${Date.now()}`;
  appendFileSync(watch.log, `${runner} ${report}\n`);
  delete process.env.REDGREEN_WATCH;
  process.env.REDGREEN_REPORT = report;
  if (runner === 'ava') process.env.REDGREEN_AVA = 'true';
  const flags = watch.flags[runner].map((flag) => flag.replace(watch.placeholder, () => report));
  return args.filter((word) => !UNWANTED_FLAG.test(word)).concat(flags);
}

function isWanted(runner) {
  return process.env.REDGREEN_WATCH !== undefined && runner in watch.flags;
}

function mainScript() {
  try {
    return realpathSync(process.argv[1]);
  } catch (_) {
    return '';
  }
}

/** Only a process's first run is reported, since later ones may be the work of its tests. */
function watchMocha({ prototype }) {
  const { run } = prototype;
  prototype.run = function runAndReport(...args) {
    if (isWanted('mocha')) {
      const [, reporter] = claim('mocha', []);
      this.reporter(require(reporter));
    }
    return run.apply(this, args);
  };
}

/** Whether a package's script started a linter. Those are run apart, and here would keep the tests from starting. */
function isLinter(script) {
  const [, name = ''] = /.*\/node_modules\/([^/]+)\//.exec(script) || [];
  return new RegExp(watch.linter).test(name) && String(process.env.npm_lifecycle_script).includes(name);
}

/** For the runners that a script can also call as a library. */
function watchLibraries() {
  const load = Module._load;
  Module._load = function loadAndWatch(request, parent, ...rest) {
    const loaded = load.call(this, request, parent, ...rest);
    if (/^jest(?:-cli)?$/.test(request) && isWanted('jest')) {
      const run = (args = process.argv.slice(2), ...more) =>
        loaded.run(isWanted('jest') ? claim('jest', args) : args, ...more);
      return Object.assign({}, loaded, { run });
    }
    if (request === 'mocha' && isWanted('mocha')) watchMocha(loaded.Mocha || loaded);
    if (!/(?:^|\/)(?:jasmine|results)(?:\.js)?$/.test(request)) return loaded;
    const path = Module._resolveFilename(request, parent);
    const [, runner] = /\/node_modules\/(jasmine|tape)\/lib\/(?:jasmine|results)\.js$/.exec(path) || [];
    if (runner && isWanted(runner)) {
      claim(runner, []);
      require(`./${runner}.cjs`)(loaded);
    }
    return loaded;
  };
}

if (watch) {
  const script = mainScript();
  const runner = Object.keys(PROGRAMS).find((name) => isWanted(name) && PROGRAMS[name].test(script));
  if (runner) process.argv.push(...claim(runner, process.argv.splice(2)));
  else if (isLinter(script)) process.exit(0);
  else watchLibraries();
} else if (process.env.REDGREEN_AVA) {
  require('./ava.cjs');
}
