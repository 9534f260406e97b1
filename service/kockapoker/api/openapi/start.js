// The page regroups the operations so that they can be tried from the top.
// The document keeps its tags, because generated clients name their classes after them.
const FIRST = {
  name: "Play a turn",
  description: "Create a game, throw, execute the throw again to reroll, and write a box.",
  ids: ["createGame", "throwDice", "writeScore"],
};
const LAST = {
  name: "Undo and delete",
  description: "These end what the calls above have created, so try them last.",
  ids: ["undoScore", "leaveGame", "abandonGame", "revokeSession", "revokeAllSessions", "replacePlayerToken", "erasePlayer"],
};
const STREAM = "/v1/games/{game_id}/stream";
const STREAM_NOTE = "**This page cannot show a stream.** Open its URL with `curl -N` instead.";

function operationsOf(spec) {
  return Object.entries(spec.paths).flatMap(([path, item]) =>
    Object.entries(item)
      .filter(([, operation]) => operation.operationId)
      .map(([method, operation]) => ({ path, method, operation })),
  );
}

function regroup(spec) {
  if (!spec.paths) return spec; // The server has responded with an error.
  const operations = operationsOf(spec);
  for (const { path, operation } of operations) {
    const group = [FIRST, LAST].find(({ ids }) => ids.includes(operation.operationId));
    if (group) operation.tags = [group.name];
    if (path === STREAM) operation.description = `${STREAM_NOTE}\n\n${operation.description}`;
  }
  const used = new Set(operations.flatMap(({ operation }) => operation.tags));
  const tags = [FIRST, ...spec.tags, LAST].filter(({ name }) => used.has(name));
  return { ...spec, tags: tags.map(({ name, description }) => ({ name, description })) };
}

function position(entry) {
  return [...FIRST.ids, ...LAST.ids].indexOf(entry.getIn(["operation", "operationId"]));
}

const tokens = { game_id: null, player_id: null };

// Put a new game's or player's id into every operation that takes it, and the token under Authorize.
function fillIn(name, id, token) {
  tokens[name] = token;
  ui.preauthorizeApiKey("token", token);
  for (const { path, method } of operationsOf(ui.specSelectors.specJson().toJS())) {
    if (!path.includes(`{${name}}`)) continue;
    ui.specActions.changeParam([path, method], name, "path", id);
    // An operation that has been opened keeps its value under the parameter's identity instead.
    const parameters = ui.specSelectors.specResolvedSubtree(["paths", path, method, "parameters"]);
    const opened = parameters?.find((parameter) => parameter.get("name") === name);
    if (opened) ui.specActions.changeParamByIdentity([path, method], opened, id);
  }
}

// Authorize holds one token. If the page has put it there, send the one that the route needs instead.
function chooseToken(request) {
  if (!Object.values(tokens).some((token) => request.headers.Authorization === `Bearer ${token}`)) return request;
  const resource = new URL(request.url, location).pathname.match(/\/v1\/(games\/|players\/|me$)/)?.[1];
  const token = resource && tokens[resource === "games/" ? "game_id" : "player_id"];
  if (token) request.headers.Authorization = `Bearer ${token}`;
  else delete request.headers.Authorization;
  return request;
}

const ui = SwaggerUIBundle({
  url: new URL("../openapi.json", document.currentScript.src).pathname + location.search,
  dom_id: "#docs",
  deepLinking: true,
  validatorUrl: null,
  operationsSorter: (a, b) => position(a) - position(b),
  plugins: [
    () => ({
      statePlugins: {
        spec: {
          wrapActions: { updateJsonSpec: (update) => (spec) => update(regroup(spec)) },
          wrapSelectors: { allowTryItOutFor: () => (_state, path) => path !== STREAM },
        },
      },
    }),
  ],
  requestInterceptor: chooseToken,
  responseInterceptor(response) {
    const { body, headers } = response;
    if (body?.tokens) fillIn("game_id", body.id, body.tokens.host);
    else if (body?.token && body.name) fillIn("player_id", body.id, body.token);
    // Swagger UI only offers a download for an attachment, and would show a PDF as text.
    if (headers["content-type"] === "application/pdf") {
      headers["content-disposition"] = 'attachment; filename="kockapoker.pdf"';
    }
    return response;
  },
});
