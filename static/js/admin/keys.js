// Creating and revoking keys, and leaving their marks out of training.
import { api } from "../shared/api.js";
import { confirmDialog, messageDialog } from "../shared/dialog.js";
import { copyButton } from "../shared/copy.js";
import { byId, el } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { badge, when } from "../shared/labels.js";
import { changing, patch } from "./live.js";
import { action, facts, item } from "./parts.js";

export async function refresh() {
  patch(byId("keys"), (await api.get("keys")).items.map(row));
}

function row({ id, name, role, built_in: builtIn, revoked, excluded, sessions, created_at: created }) {
  // Names need not be unique.
  const subject = `${name}, key ${id}`;
  const exclude = () => api.patch(`keys/${id}`, { excluded: !excluded });
  return item({
    name,
    badges: [
      revoked ? badge("No access") : role === "admin" && badge("Admin", "accent"),
      excluded && badge("Left out of training", "warning"),
    ],
    details: facts(plural(sessions, "session"), builtIn ? "built in" : ["created ", when(created)]),
    controls: [
      action(excluded ? "Include marks" : "Exclude marks", subject, exclude),
      !builtIn && !revoked && action("Revoke", subject, () => revoke(id, name), "danger"),
    ],
  });
}

async function revoke(id, name) {
  const body = `Whoever uses the key of “${name}” is signed out for good. Its sessions stay in the log.`;
  if (await confirmDialog({ title: "Revoke this key?", body, confirm: "Revoke", danger: true })) {
    await api.delete(`keys/${id}`);
  }
}

function secret(label, value) {
  const input = el("input", { class: "input secret", readonly: true, value, onfocus: () => input.select() });
  return el(
    "div",
    { class: "inline-form" },
    el("label", { class: "field grow" }, el("span", {}, label), input),
    copyButton(`Copy the ${label.toLowerCase()}`, input),
  );
}

async function create({ target: form }) {
  const { holder, role } = form.elements;
  const { name, key } = await api.post("keys", { name: holder.value.trim(), role: role.value });
  form.reset();
  messageDialog({
    title: `The key of “${name}”`,
    body: [
      el("p", { class: "muted" }, "It is shown only this once. Send a person the link; a program needs the key."),
      secret("Sign-in link", new URL(`sign-in#key=${key}`, document.baseURI)),
      secret("Key", key),
    ],
  });
}

byId("add-key").addEventListener("submit", changing(create));
