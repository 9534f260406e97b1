// node server.js PORT memory | PORT flatfile FOLDER | PORT postgres URL
const { FlatFile, Server, SocketIO } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");
const game = require("./game");

const [port, store, where] = process.argv.slice(2);
const stores = {
  memory: () => undefined,
  flatfile: () => new FlatFile({ dir: where }),
  postgres: () => new PostgresStore(where, { logging: false, pool: { max: 16 } }),
};

Server({
  games: [game],
  db: stores[store](),
  origins: false,
  transport: new SocketIO({ socketOpts: { transports: ["websocket"], perMessageDeflate: false } }),
})
  .run({ port: { host: "127.0.0.1", port: Number(port) } })
  .then(() => {
    // Every two minutes it would read all its files, in search of expired ones.
    if (store === "flatfile") require("node-persist").stopExpiredKeysInterval();
  });
