// Requests to the server, and keeping what they return up to date.

/** Whom the playground's visitor has chosen to be. Each tab has its own. */
export const identity = {
  get: () => sessionStorage.getItem('as') ?? '',
  set: address => sessionStorage.setItem('as', address),
};

/** Adds to a path those parameters that have a value. */
export function withQuery(path, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

async function request(path, parameters, options) {
  const response = await fetch(withQuery(path, { as: identity.get(), ...parameters }), options)
    .catch(() => { throw new Error('Bobbin cannot be reached.'); });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw Object.assign(new Error(body.error ?? `Bobbin answered ${response.status}.`), { status: response.status });
  return body;
}

export const get = (path, parameters) => request(path, parameters);

export const post = (path, body = {}, parameters = {}) =>
  request(path, parameters, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });

const nudges = new EventTarget();
const nudgeDelay = 200;
let nudging;

/** Has everything that is watched fetched again shortly. */
export function nudge() {
  nudging ??= setTimeout(() => {
    nudging = undefined;
    nudges.dispatchEvent(new Event('nudge'));
  }, nudgeDelay);
}

document.addEventListener('visibilitychange', nudge);

/**
 * Fetches a path now, and then every so many milliseconds while the page is in view, until the signal
 * is aborted. It calls show with each answer that differs from the last, and fail with an error.
 */
export async function watch(path, { parameters, every, signal, show, fail = () => {} }) {
  let last, headers, nudged, wake;
  nudges.addEventListener('nudge', () => { nudged = true; wake?.(); }, { signal });
  while (!signal.aborted) {
    nudged = false;
    if (!headers || !document.hidden) {
      const { answer, error } = await request(path, parameters, { headers }).then(answer => ({ answer }), error => ({ error }));
      if (signal.aborted) return;
      const text = JSON.stringify(answer);
      if (error) fail(error);
      else if (text !== last) show(answer);
      [last, headers] = [text, { 'Bobbin-Refresh': '1' }];
    }
    if (!nudged) await new Promise(resolve => setTimeout(wake = resolve, every));
  }
}

/** Returns a function that gives a new signal, and aborts the one before. All end with the parent. */
export function successor(parent) {
  let current;
  return () => {
    current?.abort();
    current = new AbortController();
    return parent ? AbortSignal.any([parent, current.signal]) : current.signal;
  };
}
