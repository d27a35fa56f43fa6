const Sequencer = require('@jest/test-sequencer').default;

/** The files that take longest, those that mostly wait among them. Started last, they would leave the cores idle. */
const LONG =
  /changes.|local.(start|event)|cli.smoke|api.(access|abuse)|stack.least|regions.reads|valkey|console.console|(domains|routing).visits|platform.(examples|upgrade)|clicks.files/;
const isLong = ({ path }) => LONG.test(path);

module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => isLong(b) - isLong(a));
  }
};
