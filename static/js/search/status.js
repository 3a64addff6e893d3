// The service's status, kept fresh.
import { api } from "../shared/api.js";
import { poll } from "../shared/poll.js";
import { emit } from "./events.js";

const BUSY_MS = 1_500;
const IDLE_MS = 10_000;

export let status;

/** Asks again at once, rather than at the next turn. */
export let refreshStatus;

/** Resolves at the first answer; `onError` hears of the failures before it. */
export function watchStatus(onError) {
  return new Promise((resolve) => {
    const step = async () => {
      status = await api.get("status");
      emit("status");
      resolve();
      return status.pending || !status.images ? BUSY_MS : IDLE_MS;
    };
    refreshStatus = poll(step, (error) => status ?? onError(error));
  });
}
