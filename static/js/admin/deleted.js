// Deleted pictures whose files are still in a folder, and bringing them back.
import { api } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { Pager, pagesOf } from "../shared/paging.js";
import { action, facts, item } from "./parts.js";

const pager = new Pager(byId("deleted"));

export function listDeleted() {
  pager.start({
    load: pagesOf("deleted-images", { limit: 50 }),
    render: row,
    empty: () => facts("None are left."),
    onPage: (items) => items.length && (byId("deleted-card").hidden = false),
  });
}

function row({ id, folder, path }) {
  const restore = async () => {
    await api.post(`deleted-images/${id}/restore`);
    byId("deleted").focus({ preventScroll: true });
    element.remove();
    if (!byId("deleted").children.length) listDeleted();
  };
  const element = item({ name: path, details: facts(`In ${folder}`), controls: action("Restore", path, restore) });
  return element;
}
