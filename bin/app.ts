import { shortstackApp } from '../lib/app';
import { InvalidProp } from '../lib/checks';

try {
  shortstackApp().synth();
} catch (error) {
  if (!(error instanceof InvalidProp)) throw error;
  console.error(`A setting is wrong. ${error.message}`);
  process.exit(1);
}
