// Runs before a page's own scripts, and keeps each of its requests with the reply.
window.watched = { calls: [], open: 0, lastActivity: 0 };
const plainFetch = window.fetch;
window.fetch = async (...request) => {
  const sent = new Request(...request);
  const body = sent.clone().text();
  watched.open++;
  try {
    const response = await plainFetch(sent);
    const reply = await response.clone().text();
    const url = new URL(sent.url);
    if (url.origin === location.origin && /\/(api|internal)\//.test(url.pathname)) {
      watched.calls.push({ path: url.pathname, request: await body, status: response.status, reply });
    }
    return response;
  } finally {
    watched.open--;
    watched.lastActivity = performance.now();
  }
};
new MutationObserver(() => (watched.lastActivity = performance.now())).observe(document, {
  subtree: true,
  attributeFilter: ['data-render-complete'],
});
