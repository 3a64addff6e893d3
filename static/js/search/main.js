// The search page. Each part draws itself from the current visit, the marks and the status.
import "../shared/dialog.js";
import "./dropping.js";
import "./export.js";
import "./filter-chips.js";
import "./filter-sheet.js";
import "./grid.js";
import "./heading.js";
import "./notices.js";
import "./search-box.js";
import "./shortcuts.js";
import "./tray.js";
import "./viewer.js";
import "./welcome.js";
import { byId, fill } from "../shared/dom.js";
import { errorState, loadingState } from "../shared/states.js";
import { followAddress } from "./navigation.js";
import { watchStatus } from "./status.js";

const startup = fill(byId("startup"), loadingState());
await watchStatus((error) => fill(startup, errorState(error, () => location.reload())));
await followAddress();
startup.remove();
