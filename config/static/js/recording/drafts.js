// What is typed stays on the device. A reload puts it back; on any other visit it is only offered.
import { DRAFTS } from "../membership.js";
import { newKey } from "../outbox.js";
import { user } from "../session.js";
import { storage } from "../storage.js";

const name = () => `${DRAFTS}${user}${location.pathname}${location.search}`;
const visit = newKey();

export const readDraft = () => storage.read(name());
export const dropDraft = () => storage.remove(name());

export function keepDraft(fields, summary) {
  storage.write(name(), { fields, summary, visit, at: Date.now() });
  if (history.state?.visit !== visit) history.replaceState({ visit }, "");
}

/** Whether this tab was showing that very draft a moment ago. */
export function isReloaded(draft) {
  const [navigation] = performance.getEntriesByType("navigation");
  return navigation?.type === "reload" && Boolean(draft.visit) && history.state?.visit === draft.visit;
}

/** For a page that no longer shows the draft that it wrote. */
export const disownDraft = () => history.replaceState(null, "");
