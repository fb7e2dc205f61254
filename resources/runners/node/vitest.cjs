// Records the results that Vitest gives its reporters.
//
// Vitest's --reporter would replace those that the user has configured.
'use strict';

const Module = require('module');
const { pathToFileURL } = require('url');
const { open, hideOwl, inProject } = require('./journal.cjs');

function watch() {
  globalThis[Symbol.for('owl.vitest')] = listenTo;
  // `register` is deprecated from Node.js 25, and `registerHooks` was unreliable before.
  if (parseInt(process.versions.node, 10) >= 25) {
    const { exposeVitest } = require('./vitest_loader.mjs');
    Module.registerHooks({ load: (url, context, next) => exposeVitest(url, next(url, context)) });
  } else if (Module.register) {
    Module.register(pathToFileURL(`${__dirname}/vitest_loader.mjs`));
  }
}

function listenTo(Vitest) {
  const { report } = Vitest.prototype;
  let journal;
  let hasEnded = false;
  Vitest.prototype.report = function (event, ...args) {
    if (!journal) {
      hideOwl();
      journal = open('vitest');
    }
    if (!hasEnded && (event === 'onTestRunEnd' || event === 'onFinished')) {
      hasEnded = true;
      try {
        record(this, journal);
      } catch (error) {
        // With a Vitest that Owl does not know, the check goes on without a report.
      }
    }
    return report.call(this, event, ...args);
  };
}

function record(vitest, journal) {
  let isComplete = !vitest.isCancelling;
  function visit(file, task, names) {
    const { state, errors } = task.result || {};
    const add = (status) => journal.test(file.filepath, inProject(names, file.projectName), status);
    const isLeftOut = [task.mode, state].some((each) => each === 'skip' || each === 'todo');
    if (!isLeftOut && state !== 'pass' && state !== 'fail') isComplete = false;
    if (task.tasks) {
      if (state === 'fail' && errors && errors.length) add('failed');
      else if (isLeftOut && !task.tasks.length) add('skipped');
      for (const child of task.tasks) visit(file, child, [...names, child.name]);
    } else if (state === 'fail') {
      add('failed');
    } else if (isLeftOut || state === 'pass') {
      add(isLeftOut || task.fails ? 'skipped' : 'passed');
    }
  }
  for (const file of vitest.state.getFiles()) visit(file, file, []);
  // A worker that died may have taken files with it that were never listed.
  if (isComplete && !vitest.state.getUnhandledErrors().length) journal.end();
}

module.exports = { watch };
