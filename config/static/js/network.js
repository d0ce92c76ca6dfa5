/** As `fetch`, but it fails when the answer, with its body, takes longer than that. */
export function fetchWithin(ms, url, options = {}) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return fetch(url, { ...options, signal: controller.signal });
}
