// Listens to the stream of events that node:test gives its reporters.
//
// A --test-reporter of Owl's would replace the default one, and be an error beside a user's that
// has no destination. So the stream is caught as it is made.
'use strict';

const EventEmitter = require('events');
const { resolve } = require('path');
const { open, hideOwl } = require('./journal.cjs');

function watch() {
  const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
  const entry = process.argv[1];
  if (isChild) hideOwl();
  const { init } = EventEmitter;
  let isListening = false;
  EventEmitter.init = function (...args) {
    const result = init.apply(this, args);
    if (!isListening && this.constructor && this.constructor.name === 'TestsStream') {
      isListening = true;
      if (isChild) recordTests(this, entry);
      else if (process.env.OWL_RESULTS) recordMainProcess(this, entry);
    }
    return result;
  };
}

function recordMainProcess(stream, entry) {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(' ');
  const hasFiles = process.execArgv.includes('--test') || /test_runner\/runner/.test(Error().stack);
  if (hasFiles && !/test-isolation[= ]none/.test(flags)) {
    recordFailedFiles(stream);
  } else {
    hideOwl();
    recordTests(stream, hasFiles ? undefined : entry);
  }
}

// Each file runs in a child, which records its own tests but cannot record its own crash.
function recordFailedFiles(stream) {
  const journal = openUntilPlan(stream);
  stream.on('test:fail', ({ name, nesting, details }) => {
    if (nesting === 0 && details && details.error && 'exitCode' in Object(details.error)) {
      journal.test(resolve(name), [], 'failed');
    }
  });
}

function recordTests(stream, entry) {
  const journal = openUntilPlan(stream);
  const parents = [];
  stream.on('test:start', ({ name, nesting }) => {
    parents[nesting] = name;
  });
  const record = (outcome) => (test) => {
    const { type, error } = test.details || {};
    const marks = [test.skip, test.todo, test.expectFailure];
    const status = marks.some((mark) => mark || mark === '') ? 'skipped' : outcome;
    const isExplained = status === 'passed' || (error && error.failureType === 'subtestsFailed');
    if (type === 'suite' && isExplained) return;
    journal.test(entry || test.file || '', [...parents.slice(0, test.nesting), test.name], status);
  };
  stream.on('test:pass', record('passed'));
  stream.on('test:fail', record('failed'));
}

function openUntilPlan(stream) {
  const journal = open('node');
  stream.on('test:plan', ({ nesting }) => nesting === 0 && journal.end());
  return journal;
}

module.exports = { watch };
