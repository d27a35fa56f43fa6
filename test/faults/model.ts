/** What one alias is to its owner and an admin, if their calls ran one at a time. */
const NEVER_USED = { version: 0, live: false };

const next = (state, fields) => ({ ...state, ...fields, version: state.version + 1 });

/** Gives the answer and the state after it. */
function apply(state, { kind, fields, ifMatch, byAdmin }) {
  if (kind === 'create') {
    if (state.live || (state.blocked && !byAdmin)) return ['alias_taken', state];
    return ['done', next(state, { live: true, title: null, disabled: false, blocked: false, ...fields })];
  }
  if (!state.live) return ['not_found', state];
  if (kind === 'read') return ['done', state];
  if (ifMatch !== undefined && ifMatch !== `"${state.version}"`) return ['stale_version', state];
  if (kind === 'delete') return ['done', next(state, { live: false })];
  if (state.blocked && !byAdmin) return ['link_blocked', state];
  const differs = Object.entries(fields).some(([name, value]) => state[name] !== value);
  return ['done', differs ? next(state, fields) : state];
}

function shows({ link, etag }, state) {
  if (etag !== undefined && etag !== `"${state.version}"`) return false;
  return (
    !link ||
    ((link.status === 'blocked') === state.blocked &&
      ['original_url', 'title', 'disabled'].every((name) => link[name] === state[name]))
  );
}

/**
 * Whether the calls of one alias can be put in an order in which the model gives each its answer, and which keeps a
 * call that ended before another began in front of it. A call with no `answer` may have happened at any later time, or
 * never.
 */
export function isSequential(calls) {
  const deadEnds = new Set();
  const search = (state, left) => {
    const answered = left.filter(({ answer }) => answer);
    if (answered.length === 0) return true;
    const position = JSON.stringify([state, left.map(({ serial }) => serial)]);
    if (deadEnds.has(position)) return false;
    deadEnds.add(position);
    const firstEnd = Math.min(...answered.map(({ end }) => end));
    return left.some((call) => {
      if (call.start > firstEnd) return false;
      const [answer, after] = apply(state, call);
      const fits = call.answer ? answer === call.answer && shows(call, after) : after !== state;
      return (
        fits &&
        search(
          after,
          left.filter((other) => other !== call),
        )
      );
    });
  };
  return search(NEVER_USED, calls);
}
