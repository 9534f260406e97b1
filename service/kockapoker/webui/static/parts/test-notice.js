// The warning that a game's dice were chosen by whoever created it.

import { h } from "../dom.js";
import { t } from "../texts.js";

export const testNotice = ({ test }) => test && h("p.warning.test-notice", {}, t("test_game"));
