// Every Node.js that a check starts runs this first, so it loads little and keeps to old syntax.
'use strict';

const { env } = process;
if (env.OWL_RESULTS && require('worker_threads').isMainThread) {
  // The shim left the PATH to start this process. The scripts that npm runs need it again.
  if (env.OWL_NODE_SHIM && !(env.PATH || '').split(':').includes(env.OWL_NODE_SHIM)) {
    env.PATH = `${env.OWL_NODE_SHIM}:${env.PATH}`;
  }
  const program = (process.argv[1] || '').split(/[\\/]/).slice(-3).join('/');
  const isTestFile = env.NODE_TEST_CONTEXT || process.execArgv.includes('--test');
  if (!isTestFile && /(^|\/)vitest(\.m?js)?$/.test(program)) {
    require('./vitest.cjs').watch();
  } else if (!isTestFile && /(^|\/)jest(\.js)?$|(^|\/)scripts\/test(\.js)?$/.test(program)) {
    require('./jest.cjs').watch(); // Create React App starts Jest from scripts/test.js
  }
  require('./node_test.cjs').watch();
}
