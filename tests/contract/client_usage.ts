// Only compiled. Each @ts-expect-error fails the build if the types have become too loose to catch it.
import { ApiError, Client, type Game, type GameEvent } from "./dice_client.js";
import type { components } from "./kockapoker.js";

type Schemas = components["schemas"];

// What the OpenAPI document promises has to fit the client's own types.
export const asGame = (game: Schemas["Game"]): Game => game;
export const asEvent = (event: Schemas["Event"]): GameEvent => event;
export const codeOf = (error: ApiError): string | undefined => error.code;

export async function play(dice: Client, id: string) {
  const game = await dice.roll(await dice.get<Game>(`games/${id}`), { keep: [2, 2] });
  // @ts-expect-error the turn may be null
  game.turn.options;
  // @ts-expect-error a score needs a category
  await dice.score(game, {});
  for await (const message of dice.follow(id)) {
    // @ts-expect-error there is no such status
    if (message.game?.status === "over") break;
  }
}
