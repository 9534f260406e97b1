// Only compiled. Each @ts-expect-error fails the build if the types have become too loose to catch it.
import type { components } from "./kockapoker.js";

type Schemas = components["schemas"];

export const game: Schemas["NewGame"] = { players: ["Anna", { name: "Béla" }, { bot: "optimal" }] };
export const rerolls: Schemas["ThrowInput"][] = [{}, { keep: [2, 2] }, { keep: "22", salt: null }];
export const score: Schemas["ScoreInput"] = { dice: 22316 };

// @ts-expect-error there is no such dice source
export const loaded: Schemas["NewGame"] = { dice_source: "loaded" };
// @ts-expect-error a client never sends a total
export const cheat: Schemas["WriteInput"] = { category: "twos", total: 50 };
// @ts-expect-error there is no such code today
export const known: Schemas["ProblemCode"] = "oops";
export const later: Schemas["Problem"]["code"] = "oops";

export function options(game: Schemas["Game"]): Record<string, number> {
  // @ts-expect-error the turn may be null
  game.turn.options;
  return game.turn?.options ?? {};
}

export function dice(event: Schemas["Event"]): number[] {
  // @ts-expect-error only some events have dice
  event.dice;
  return event.type === "rolled" ? event.dice : [];
}
