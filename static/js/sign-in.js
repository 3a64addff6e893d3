// Trades a key, typed in or carried by the sign-in link, for a cookie.
import { api } from "./shared/api.js";
import { byId } from "./shared/dom.js";

async function signIn(key) {
  try {
    await api.post("sign-in", { key: key.trim() });
  } catch (error) {
    Object.assign(byId("refusal"), { textContent: error.message, hidden: false });
    byId("key").select();
    return;
  }
  // This page also stands in for any page that needs a key, at that page's address.
  if (location.pathname.endsWith("/sign-in")) location.replace("./");
  else location.reload();
}

function followLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(key);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(byId("key").value);
});
addEventListener("hashchange", followLink);
followLink();
