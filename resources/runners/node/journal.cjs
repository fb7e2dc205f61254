// Writes a line for each test, at once, so that a process that exits midway loses none.
'use strict';

// Tests replace the functions of `fs`, so these are taken first.
const { openSync, writeSync } = require('fs');
const { stringify } = JSON;
const { env } = process;
const folder = env.OWL_RESULTS;

function open(runner) {
  let descriptor;
  const name = `${runner}-${process.pid}-${Math.random().toString(36).slice(2)}.jsonl`;
  function write(text) {
    try {
      if (descriptor === undefined) descriptor = openSync(`${folder}/${name}`, 'ax');
      writeSync(descriptor, Buffer.from(text));
    } catch (error) {
      // The check goes on without a report.
    }
  }
  // Half of a surrogate pair is not valid in UTF-8.
  const wellFormed = (text) => Buffer.from(String(text)).toString();
  write('');
  return {
    test(file, names, status) {
      write(`${stringify({ type: 'test', file, names: names.map(wellFormed), status })}\n`);
    },
    end() {
      write('{"type": "end"}\n');
    },
  };
}

// Gives the tests the environment that they would have without Owl.
function hideOwl() {
  const options = (env.NODE_OPTIONS || '').replace(env.OWL_NODE_OPTION, '').trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  if (env.OWL_NODE_SHIM && env.PATH) env.PATH = env.PATH.replace(`${env.OWL_NODE_SHIM}:`, '');
  delete env.OWL_RESULTS;
}

// One file can run in several of a runner's projects.
function inProject(names, project) {
  if (!project || !names.length) return names;
  return [...names.slice(0, -1), `${names[names.length - 1]} [${project}]`];
}

module.exports = { open, hideOwl, inProject };
