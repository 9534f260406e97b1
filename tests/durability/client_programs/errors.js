// Prints what the JavaScript client does about errors: `errors.js URL APP_KEY EXPIRED_SESSION PROXY_URL`.
import { Client } from "./dice_client.js";

const [url, key, expired, proxy] = process.argv.slice(2);
const app = new Client(url, { token: key });
const show = (call) => call.then(console.log, (error) => console.log(error.status, error.code ?? "-", error.retryAfter, error.message));
const renew = async () => (await app.post("app/sessions", { external_id: "anna" })).token;

async function count(items) {
  let length = 0;
  for await (const _item of items) length++;
  return length;
}

await show(app.get("scores", { dice: 22317 }));
await show(new Client(url, { token: expired }).get("me"));
await show(new Client(url, { token: expired, renew }).get("me").then((me) => me.name));
await show(count(app.items("app/games", { status: ["waiting", "playing"], limit: 1 })));
await show(count(app.follow("nowhere")));
await show(new Client(proxy).post("games", {}).then((game) => game.id));
await show(new Client(proxy).post("games", {}).then((game) => game.id));
