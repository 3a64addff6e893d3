// Copying to the clipboard.
import { button } from "./dom.js";
import { toast } from "./toast.js";

/** Copies an input's value, or another element's text. */
export function copyButton(label, source) {
  const copy = () => {
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    // navigator.clipboard is absent over plain HTTP, which a local network often is.
    if (document.execCommand("copy")) toast("Copied.", { tone: "good" });
  };
  return button(label, copy, { kind: "icon-only", symbol: "copy" });
}
