// Starts the table, and opens the screen that the address names.

import { connection, leaveScreen, Problem, trouble } from "./http.js";
import { here } from "./links.js";
import { hideGame } from "./memory.js";
import { explain, showConnection, showFault, toast } from "./page.js";
import { closeDialog } from "./parts/dialog.js";
import { openGame } from "./screens/game.js";
import { openHome } from "./screens/home.js";
import { MODES, openSetup } from "./screens/setup.js";
import { loadTexts, t } from "./texts.js";

async function openScreen() {
  const leaving = leaveScreen();
  closeDialog();
  const { game, invite, token, play } = here();
  const mode = MODES.find(({ id }) => id === play);
  try {
    if (game) await openGame(game, { invite, token }, leaving);
    else if (mode) await openSetup(mode);
    else openHome();
  } catch (error) {
    const message = explain(error);
    leaveScreen(); // or its clock would draw the game again
    closeDialog();
    if (error.code !== "not_found") return showFault(message, openScreen);
    hideGame(game);
    showFault(t("no_such_game"));
  }
}

// A refusal that no screen expected becomes a note, and work dropped on leaving a screen is no fault.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem) toast(explain(event.reason));
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
connection.addEventListener("change", () => showConnection(trouble()));

await loadTexts();
addEventListener("hashchange", openScreen);
openScreen();
