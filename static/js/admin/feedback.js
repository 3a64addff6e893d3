// Everyone's sessions, each of which can be left out of training.
import { api } from "../shared/api.js";
import { button, byId } from "../shared/dom.js";
import { Pager, pagesOf } from "../shared/paging.js";
import { sessionCard } from "../shared/session-card.js";
import { emptyState } from "../shared/states.js";
import { guarded } from "../shared/toast.js";

const sessions = new Pager(byId("sessions"));

export function open() {
  sessions.start({
    load: pagesOf("sessions", { everyone: true, limit: 20 }),
    render: card,
    empty: () =>
      emptyState({
        symbol: "check",
        title: "No feedback yet",
        detail: "A session appears here from the moment someone marks a result.",
      }),
  });
}

function card(session) {
  const toggle = async () => {
    const excluded = !session.excluded;
    await api.patch(`sessions/${session.id}`, { excluded });
    const changed = card({ ...session, excluded });
    element.replaceWith(changed);
    changed.querySelector("button").focus();
  };
  const actions = button(session.excluded ? "Include" : "Exclude", guarded(toggle), { kind: "small" });
  const element = sessionCard(session, { showContributor: true, actions });
  return element;
}
