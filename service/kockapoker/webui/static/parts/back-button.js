// Lets the browser's Back button close a dialog, by giving the screen a second history entry.
// The entry stays when the dialog is closed in another way, because history.back() would race with links.

let shownHash = location.hash;
addEventListener("hashchange", () => (shownHash = location.hash));

/** Makes the next Back stay on this screen. */
export function catchBack() {
  shownHash = location.hash;
  if (history.state === "dialog") return;
  history.replaceState("under dialog", "");
  history.pushState("dialog", "");
}

/** Calls `close` on a Back that was caught. If that returns false, the browser goes back after all. */
export function onBack(close) {
  addEventListener("popstate", ({ state }) => {
    if (state === "under dialog" && location.hash === shownHash && !close()) history.back();
  });
}
