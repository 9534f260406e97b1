// Plays a chime when it is the player's turn, and keeps the screen awake.

import { loadItem, saveItem } from "../storage.js";
import { t } from "../texts.js";
import { toggle } from "./fields.js";

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.18;

let audio;
// Browsers play sound only through a context that a tap or a key has started.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () =>
    (audio ??= globalThis.AudioContext && new AudioContext())?.resume().catch(ignore),
  );
}

function ignore() {}
const isMuted = () => loadItem("muted") === true;

export const soundSwitch = () =>
  toggle(t("sound"), { checked: !isMuted(), onchange: ({ target }) => saveItem("muted", !target.checked) });

export function chime() {
  if (isMuted() || !audio) return;
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  });
}

let lock = null; // This is a promise while the screen should stay awake.

/** Keeps the screen awake. This needs https or localhost, and the lock is lost when the page is hidden. */
export function keepAwake(wanted) {
  if (wanted) {
    lock ??= navigator.wakeLock?.request("screen").catch(ignore);
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

document.addEventListener("visibilitychange", () => {
  if (!lock || document.hidden) return;
  lock = null;
  keepAwake(true);
});
