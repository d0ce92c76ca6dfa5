// Who this page was drawn for, and who is signed in now.
import { fetchWithin } from "./network.js";

const { dataset } = document.querySelector("#outbox");
const PATIENCE_MS = 8_000;

export const { user } = dataset;
export const AS_JSON = { headers: { Accept: "application/json" }, redirect: "error" };

/** Its body is { user, csrf_token, communities }, which lists the addresses of those that the user may record in. */
export const fetchSession = () => fetchWithin(PATIENCE_MS, dataset.session, AS_JSON);
