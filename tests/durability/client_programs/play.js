// Plays games with the JavaScript client while following them: `play.js URL GAMES`. Prints a line for each.
import { Client } from "./dice_client.js";

const [url, games] = process.argv.slice(2);

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

async function play() {
  const dice = new Client(url);
  let game = await dice.post("games", { players: ["Anna", { bot: "greedy" }] });
  dice.token = game.tokens.host;
  const followed = all(dice.follow(game.id));
  const moves = [];
  while (game.turn) {
    for (let roll = 0; roll < 2; roll++) {
      moves.push(`roll ${moves.length}`);
      game = await dice.roll(game, { keep: [], salt: moves.at(-1) });
    }
    moves.push(Object.keys(game.turn.options)[0]);
    game = await dice.score(game, { category: moves.at(-1) });
  }
  return {
    id: game.id,
    moves,
    events: (await followed).flatMap(({ event }) => event ?? []),
    versions: (await followed).flatMap(({ game }) => game?.version ?? []),
    turns: (await all(dice.items(`games/${game.id}/turns`, { limit: 7 }))).map((turn) => turn.number),
  };
}

for (const played of await Promise.all(Array.from({ length: games }, play))) console.log(JSON.stringify(played));
