// Not a module: it has to run before the first paint, or the page would flash in the other theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
