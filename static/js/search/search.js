// One query, with the marks made on it.
import { api, apiUrl } from "../shared/api.js";
import { emit } from "./events.js";
import { Recorder } from "./recorder.js";

export class Search {
  /** Picture id to { picture, relevant }, oldest first. */
  marks = new Map();
  #undoable = [];

  /** `query` is the API's; `picture` shows it, unless it is words. */
  constructor(query, picture = null, session = null) {
    this.query = query;
    this.picture = picture;
    for (const { image_id: id, relevant, ...rest } of session?.judgements ?? []) {
      this.marks.set(id, { picture: { id, ...rest }, relevant });
    }
    this.recorder = new Recorder(this, session);
  }

  static with(picture) {
    return new Search({ image_id: picture.id }, picture);
  }

  static async of(query, session) {
    return new Search(query, await pictureOf(query), session);
  }

  static resume(session) {
    const given = Object.entries(session.query).filter(([, value]) => value !== null);
    if (!given.length) throw new Error("The picture that this search began with was deleted.");
    return Search.of(Object.fromEntries(given), session);
  }

  get sessionId() {
    return this.recorder.sessionId;
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  get examples() {
    const ids = (relevant) => this.marked(relevant).map(({ id }) => id);
    return { relevant: ids(true), irrelevant: ids(false) };
  }

  marked(relevant) {
    return [...this.marks.values()].filter((mark) => mark.relevant === relevant).map((mark) => mark.picture);
  }

  /** True, false, or undefined for a picture without a mark. */
  markOf(id) {
    return this.marks.get(id)?.relevant;
  }

  /** Marks pictures, as one step to undo; an undefined `relevant` takes their marks back. */
  mark(pictures, relevant) {
    const changed = pictures.filter(({ id }) => id !== this.query.image_id && this.markOf(id) !== relevant);
    if (!changed.length) return;
    this.#undoable.push(changed.map((picture) => ({ picture, relevant: this.markOf(picture.id) })));
    this.#apply(changed.map((picture) => ({ picture, relevant })));
  }

  undo() {
    if (this.canUndo) this.#apply(this.#undoable.pop());
  }

  /** Drops every trace of a picture that has left the collection. */
  forget(id) {
    this.marks.delete(id);
    this.#undoable = this.#undoable
      .map((step) => step.filter(({ picture }) => picture.id !== id))
      .filter((step) => step.length);
    this.recorder.forget(id);
    emit("marks");
  }

  #apply(marks) {
    for (const mark of marks) {
      this.marks.delete(mark.picture.id);
      if (mark.relevant !== undefined) this.marks.set(mark.picture.id, mark);
    }
    this.recorder.save();
    emit("marks");
  }
}

async function pictureOf({ image_id: imageId, upload_id: uploadId }) {
  if (imageId) return api.get(`images/${imageId}`);
  if (!uploadId) return null;
  const image = new Image();
  image.src = apiUrl(`uploads/${encodeURIComponent(uploadId)}/thumbnail`);
  await image.decode().catch(() => {
    throw new Error("The picture that this search began with is no longer available.");
  });
  return { path: "Your picture", width: image.width, height: image.height, thumbnail_url: image.src };
}
