// The entry point. It opens the screen that the URL names.

import { ignoreDoubleTap } from "./dom.js";
import { loadFeatures } from "./features.js";
import { connection, leaveScreen, Problem, connectionProblem } from "./http.js";
import { here } from "./links.js";
import { clearToasts, showConnection, toast } from "./notices.js";
import { explain, showError } from "./page.js";
import { closeAllDialogs } from "./parts/dialog.js";
import { forgetUnfinished } from "./past-games.js";
import { openGame } from "./screens/game.js";
import { openHome } from "./screens/home.js";
import { MODES, openSetup } from "./screens/setup.js";
import { loadTexts, t } from "./texts.js";

async function openScreen() {
  const leaving = leaveScreen();
  closeAllDialogs();
  clearToasts(); // News of one game would mislead in the next.
  const { game, invite, token, play } = here();
  const mode = MODES.find(({ id }) => id === play);
  try {
    if (game) await openGame(game, { invite, token }, leaving);
    else if (mode) await openSetup(mode);
    else await openHome();
  } catch (error) {
    const message = explain(error);
    leaveScreen(); // Otherwise the game's clock would draw the game again.
    closeAllDialogs();
    if (error.code !== "not_found") return showError(message, openScreen);
    forgetUnfinished(game);
    showError(t("no_such_game"));
  }
}

// An API error that no screen handled is shown as a toast. Work aborted by leaving a screen is not an error.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem) toast(explain(event.reason));
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
connection.addEventListener("change", () => showConnection(connectionProblem()));
// Opening or closing a <details> moves what is below it.
addEventListener("click", ({ target }) => target.closest("summary") && ignoreDoubleTap());

await Promise.all([loadTexts(), loadFeatures()]);
addEventListener("hashchange", openScreen);
openScreen();
