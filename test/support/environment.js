const { runInContext } = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');
const tsx = require('tsx/cjs/api');

const BUSY_GLOBALS = `Array, ArrayBuffer, BigInt, Boolean, Buffer, Date, Error, JSON, Map, Math, Number, Object, Promise,
  Reflect, RegExp, Set, String, Symbol, Uint8Array, WeakMap, decodeURIComponent, encodeURIComponent, isNaN, parseInt`;

/** Jest's sandbox for a test file, without its two great costs. */
module.exports = class extends TestEnvironment {
  async setup() {
    await super.setup();
    // In a sandbox, each use of a global is a call into Node's C++. A constant of the same name is found first.
    runInContext(`const { ${BUSY_GLOBALS} } = globalThis;`, this.context);
    // A sandbox loads and optimises every module anew. What is loaded through this stays warm for the next file,
    // and the runner keeps its certificates and its compiled bundles.
    this.global.requireOutsideSandbox = (name) =>
      name.startsWith('.') ? tsx.require(name, __filename) : require(name);
  }
};
