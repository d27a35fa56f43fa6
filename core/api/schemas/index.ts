export * from './answers';
export * from './queries';
export * from './requests';
export { notes } from './values';
