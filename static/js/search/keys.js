// Single-key commands that stay out of the way of typing and of the browser's own shortcuts.

let clicked = null;
addEventListener("pointerdown", (event) => (clicked = event.target.closest("a, button")));

/**
 * While `isActive()`, runs the command that a key's lower-case name has in `commands`.
 * A command that returns false leaves the key to the browser.
 */
export function handleKeys(isActive, commands) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.target.matches("input, select, textarea") || !isActive()) return;
    const name = commandName(event);
    // Space presses a button, unless the button only has the focus because it was clicked.
    if (name === " " && event.target.matches("button") && event.target !== clicked) return;
    if (Object.hasOwn(commands, name) && commands[name](event) !== false) event.preventDefault();
  });
}

function commandName({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey || altKey)) return key.toLowerCase();
  return key === "z" && !altKey && !shiftKey ? "u" : null;
}
