// What the site keeps on this device. A browser may forbid storage, or have it full.

/** How long a community's names are kept, or left on a screen, without word from the site. */
export const MAX_OFFLINE_MS = 24 * 3600 * 1000;

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const storageOf = (area) => ({
  read: (name) => attempt(() => JSON.parse(window[area].getItem(name))),
  write: (name, value) => attempt(() => window[area].setItem(name, JSON.stringify(value)) ?? true),
  remove: (name) => attempt(() => window[area].removeItem(name)),
  names: (prefix) => (attempt(() => Object.keys(window[area])) ?? []).filter((name) => name.startsWith(prefix)),
});

export const storage = storageOf("localStorage");
export const tabStorage = storageOf("sessionStorage");
