const config = require('../../jest.config');

// It takes minutes, so `npm test` leaves it out.
module.exports = { ...config, rootDir: '../..', testMatch: ['**/faults/*.check.ts'], verbose: true };
