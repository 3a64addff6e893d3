// The search for copies: its state in the page's header, and the button that starts or stops it.
import { api } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { formatNumber, plural, timeAgo } from "../shared/format.js";
import { poll } from "../shared/poll.js";
import { guarded } from "../shared/toast.js";

const [state, control, progress] = ["search-state", "search-button", "search-progress"].map(byId);

function sentence({ status, checked, unchecked, groups, finished_at: finished }) {
  const found = `${plural(groups, "group")} of copies`;
  if (status === "waiting") return "The search goes on once indexing is done. You can leave this page.";
  if (status === "searching") {
    return `Checked ${formatNumber(checked)} of ${formatNumber(checked + unchecked)}: ${found} so far. You can leave this page.`;
  }
  if (!finished) return "Finds pictures that were resized, recompressed or lightly cropped.";
  return `${found}. Last search: ${timeAgo(finished)}.`;
}

/** Calls `onState(search, previous)` with each answer. Returns a function that asks again. */
export function followSearch(onState) {
  let search;
  const refresh = poll(
    async () => {
      const previous = search;
      search = await api.get("duplicates/search");
      const isIdle = search.status === "idle";
      state.textContent = sentence(search);
      control.hidden = isIdle && !search.unchecked;
      control.classList.toggle("primary", isIdle);
      control.textContent = isIdle ? `Check ${plural(search.unchecked, "picture")}` : "Stop";
      progress.hidden = isIdle;
      progress.value = search.checked / (search.checked + search.unchecked) || 0;
      onState(search, previous);
      return isIdle ? 30_000 : 1_000;
    },
    (error) => (state.textContent = error.message),
  );
  const toggle = async () => {
    await (search.status === "idle" ? api.post : api.delete)("duplicates/search");
    await refresh();
  };
  control.addEventListener("click", guarded(toggle));
  return refresh;
}
