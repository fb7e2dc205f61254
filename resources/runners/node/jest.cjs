// Records each file's results as Jest adds them to its own report.
//
// Jest's --reporters and --testResultsProcessor would each replace what the user has configured.
'use strict';

const Module = require('module');
const { open, hideOwl, inProject } = require('./journal.cjs');

let journal;
let report;

function watch() {
  const load = Module._load;
  Module._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    return request === '@jest/test-result' ? wrap(loaded) : loaded;
  };
}

function wrap(original) {
  return Object.create(original, {
    makeEmptyAggregatedTestResult: {
      value() {
        if (!journal) begin();
        report = original.makeEmptyAggregatedTestResult();
        return report;
      },
    },
    addResult: {
      value(aggregated, result) {
        if (journal) record(result);
        return original.addResult(aggregated, result);
      },
    },
  });
}

function begin() {
  hideOwl();
  journal = open('jest');
  process.on('exit', () => {
    if (report.testResults.length >= report.numTotalTestSuites) journal.end();
  });
}

function record({ testFilePath, testResults, testExecError, displayName }) {
  for (const test of testResults) {
    const names = [...(test.ancestorTitles || []), test.title];
    journal.test(testFilePath, inProject(names, displayName && displayName.name), statusOf(test));
  }
  if (testExecError) journal.test(testFilePath, [], 'failed');
}

function statusOf({ status, failing }) {
  if (status === 'failed') return 'failed';
  return status === 'passed' && !failing ? 'passed' : 'skipped';
}

module.exports = { watch };
