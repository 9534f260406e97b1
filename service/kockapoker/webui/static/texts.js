// The table's texts, in the language that the server chose for this reader.

import { request } from "./http.js";
import { recall, remember } from "./memory.js";

const LANGUAGES = { en: "English", hu: "Magyar" };

export let language = "en";
let texts = {};

export async function loadTexts() {
  const asked = [new URLSearchParams(location.search).get("lang"), recall("language")];
  const wanted = asked.find((code) => Object.keys(LANGUAGES).includes(code));
  ({ language, texts } = await request("GET", `table/strings.json${wanted ? `?lang=${wanted}` : ""}`));
  document.documentElement.lang = language;
}

/** In one pass, so that a player called "{box}" keeps that name. */
export const t = (key, values = {}) => texts[key]?.replace(/\{(\w+)\}/g, (_, name) => values[name]) ?? "";

export const pointsText = (points) => (points === 1 ? t("one_point") : t("points", { points }));
export const listText = (items) => new Intl.ListFormat(language).format(items);

/** As [code, its own name]. */
export const otherLanguage = () => Object.entries(LANGUAGES).find(([code]) => code !== language);

export function switchLanguage(code) {
  remember("language", code);
  history.replaceState(null, "", `?lang=${code}${location.hash}`);
  location.reload();
}
