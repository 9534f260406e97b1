// A chime for the player whose turn has come, and a screen that stays awake.

import { recall, remember } from "../memory.js";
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
const isMuted = () => recall("muted") === true;

export const soundSwitch = () =>
  toggle(t("sound"), { checked: !isMuted(), onchange: ({ target }) => remember("muted", !target.checked) });

export function chime() {
  if (isMuted() || !audio) return;
  NOTES_HZ.forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  });
}

let lock = null; // a promise, while the screen is to stay awake

/** Browsers allow it on https and localhost alone, and let go whenever the page is hidden. */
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
