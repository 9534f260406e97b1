// The web UI's texts, in the language that the server chose for this user.

import { ignoreDoubleTap } from "./dom.js";
import { request } from "./http.js";
import { loadItem, saveItem } from "./storage.js";

const LANGUAGES = { en: "English", hu: "Magyar" };

export let language = "en";
let texts = {};

export async function loadTexts() {
  const asked = [new URLSearchParams(location.search).get("lang"), loadItem("language")];
  const wanted = asked.find((code) => Object.keys(LANGUAGES).includes(code));
  ({ language, texts } = await request("GET", `table/strings.json${wanted ? `?lang=${wanted}` : ""}`));
  document.documentElement.lang = language;
}

/** Returns a text with its placeholders filled. One pass leaves a player called "{box}" unchanged. */
export const t = (key, values = {}) => texts[key]?.replace(/\{(\w+)\}/g, (_, name) => values[name]) ?? "";

export const pointsText = (points) => (points === 1 ? t("one_point") : t("points", { points }));
export const listText = (items) => new Intl.ListFormat(language).format(items);

/** Returns the other language as [code, native name]. */
export const otherLanguage = () => Object.entries(LANGUAGES).find(([code]) => code !== language);

/** Switches without a reload, which would lose every seat if the browser refuses storage. */
export async function switchLanguage(code) {
  saveItem("language", code);
  history.replaceState(history.state, "", `?lang=${code}${location.hash}`);
  await loadTexts();
  ignoreDoubleTap(); // The same button now switches back.
  dispatchEvent(new Event("hashchange")); // This opens the current screen again.
}
