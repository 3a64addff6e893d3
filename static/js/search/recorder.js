// Saves a search's marks to its feedback session, one request at a time, until the two agree.
import { api } from "../shared/api.js";
import { toast } from "../shared/toast.js";
import { emit } from "./events.js";

// Recorders that owe the server something, including those of searches left behind.
const unsaved = new Set();
let failureToast;

export class Recorder {
  /** saved, saving or failed */
  state = "saved";
  sessionId;
  #search;
  #editable;
  #saved;
  #shown;
  #shownSaved;
  #ranking = {};

  constructor(search, session) {
    this.#search = search;
    this.sessionId = session?.id;
    this.#editable = session?.editable;
    this.#saved = this.#wanted();
    this.#shown = new Set(session?.shown);
    this.#shownSaved = this.#shown.size;
  }

  /** Notes results that were shown, and what ranked them. They are saved with the next mark. */
  noteShown(pictures, { metric, filter }) {
    for (const { id } of pictures) this.#shown.add(id);
    this.#ranking = { metric, filter };
  }

  forget(id) {
    this.#saved.delete(id);
    this.#shown.delete(id);
  }

  async save() {
    if (this.state === "saving") return;
    unsaved.add(this);
    this.#enter("saving");
    try {
      while (await this.#sendNext());
      unsaved.delete(this);
      if (!unsaved.size) failureToast?.remove();
      this.#enter("saved");
    } catch (error) {
      reportFailure(error);
      this.#enter("failed");
    }
  }

  /** Sends one thing that the server lacks; false when there was none. */
  async #sendNext() {
    const wanted = this.#wanted();
    const differing = [...wanted.keys(), ...this.#saved.keys()].find(
      (id) => wanted.get(id) !== this.#saved.get(id),
    );
    if (differing !== undefined) {
      // Someone else's session is never changed: the first change starts one's own copy.
      if (this.#editable) await this.#sendMark(differing, wanted.get(differing));
      else await this.#createSession(wanted);
      return true;
    }
    if (!this.#editable || this.#shown.size <= this.#shownSaved) return false;
    const shown = [...this.#shown];
    await api.put(`sessions/${this.sessionId}/shown`, { shown });
    this.#shownSaved = shown.length;
    return true;
  }

  async #createSession(marks) {
    const shown = [...this.#shown];
    const judgements = [...marks].map(([id, relevant]) => ({ image_id: id, relevant }));
    const body = { query: this.#search.query, judgements, shown, ...this.#ranking };
    this.sessionId = (await api.post("sessions", body)).id;
    this.#editable = true;
    this.#saved = marks;
    this.#shownSaved = shown.length;
    emit("session");
  }

  async #sendMark(id, relevant) {
    const path = `sessions/${this.sessionId}/judgements/${id}`;
    try {
      await (relevant === undefined ? api.delete(path) : api.put(path, { relevant }));
    } catch (error) {
      if (error.status !== 404) throw error;
      // The picture was deleted meanwhile. No retry would help, and the other marks must not wait.
      toast(`One mark was dropped. ${error.message}`, { tone: "warning" });
      this.#search.forget(id);
      return;
    }
    if (relevant === undefined) this.#saved.delete(id);
    else this.#saved.set(id, relevant);
  }

  #wanted() {
    return new Map([...this.#search.marks].map(([id, mark]) => [id, mark.relevant]));
  }

  #enter(state) {
    this.state = state;
    emit("saving");
  }
}

export function retrySaving() {
  for (const recorder of unsaved) recorder.save();
}

function reportFailure(error) {
  failureToast?.remove();
  failureToast = toast(`Your latest marks are not saved. ${error.message}`, {
    tone: "danger",
    sticky: true,
    action: { label: "Retry", run: retrySaving },
  });
}

addEventListener("online", retrySaving);
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
