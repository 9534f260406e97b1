// The features that the server's operator can turn off.

import * as api from "./api.js";

let disabled = [];

export async function loadFeatures() {
  ({ disabled } = await api.index());
}

export const hasCoach = () => !disabled.includes("coach");
export const hasPdfs = () => !disabled.includes("sheets");
