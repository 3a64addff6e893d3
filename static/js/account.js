// The account menu in the masthead.
import { api } from "./shared/api.js";
import { byId } from "./shared/dom.js";
import { showError } from "./shared/toast.js";

byId("switch-theme")?.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const opposite = dark ? "light" : "dark";
  dataset.theme = dataset.theme === opposite ? "system" : opposite;
  localStorage.setItem("theme", dataset.theme);
});

byId("sign-out")?.addEventListener("click", () => {
  api.post("sign-out").then(() => location.assign("sign-in"), showError);
});
