// It imports nothing, so that the language can be fetched before any message is made.

/** The server's answer at `path`, or null if it gives none. */
export const fetchJson = (path) =>
  fetch(path)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
