// Large modules that take and give only plain data, so that it does not matter where they are loaded.
for (const name of ['../../local/cloud', './contract', './qr', 'playwright-core']) {
  jest.doMock(name, () => globalThis.requireOutsideSandbox(name));
}
