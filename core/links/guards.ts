/**
 * A guard is a field that keeps visitors from a target. A row names its guards, so that a reader of an earlier
 * release, which would overlook the field, fails instead of redirecting. These are the ones that this release obeys.
 */
const KNOWN_GUARDS: readonly string[] = [];

export function hasUnknownGuard({ guards = [] }: { readonly guards?: readonly string[] }): boolean {
  return guards.some((guard) => !KNOWN_GUARDS.includes(guard));
}
