#!/usr/bin/env bash
# Kockapóker in a terminal, against a bot. Needs curl and jq.
# Usage: play.sh [NAME [BOT [SERVER]]], where BOT is random, greedy or optimal.
set -euo pipefail
name=${1:-Anna} bot=${2:-optimal} server=${3:-localhost:8000}

# post PATH BODY [CURL OPTIONS]: the response becomes $game. An error is shown, and changes nothing.
post() {
  local response
  response=$(curl -sS "$server$1" -d "$2" "${@:3}") || exit 1
  if jq -e .code <<<"$response" >/dev/null; then
    jq -r '"! " + .detail' <<<"$response"
    return 1
  fi
  game=$response
}

show() { jq -r "$1" <<<"$game"; }

# With If-Match, a move is made only on the game that is on the screen.
move() { post "/v1/games/$id/$1" "$2" -H "Authorization: Bearer $token" -H "If-Match: \"$(show .version)\""; }

# Written points are plain, and what the dice would score is in brackets.
sheet() {
  show 'def cell: tostring | (" " * (12 - length)) + " " + .;
    def row(title; cells): title + " " * (16 - (title | length)) + ([cells | cell] | add);
    . as {$players, $turn} | "", row(""; $players[].name[:12]),
    ($players[0].sheet | keys_unsorted[] as $box | row($box;
      $players[0].sheet[$box] // "(\($turn.options[$box]))", $players[1].sheet[$box] // "")),
    row("total"; $players[].total)'
}

post /v1/games "$(jq -n --arg name "$name" --arg bot "$bot" '{players: [$name, {$bot}]}')"
id=$(show .id) token=$(show .tokens.host)

while [[ $(show .status) == playing ]]; do
  [[ $(show .turn.dice) != null ]] || move turns/current/rolls '{}'
  sheet
  show '.turn | "\nRound \(.round). Your dice: \(.dice | join(" "))",
    if .rolls_left > 0 then "Type a box, or reroll: \"keep 225\" keeps those dice, \"keep\" keeps none."
    else "Type a box." end'
  while true; do
    read -rp '> ' typed || exit 0
    if [[ $typed =~ ^[Kk]eep\ *(.*) ]]; then
      move turns/current/rolls "$(jq -n --arg faces "${BASH_REMATCH[1]}" '{keep: ($faces | select(. != "") // [])}')" && break
    else
      move scores "$(jq -n --arg category "$typed" '{$category}')" && break
    fi
  done
done

sheet
show '"\nWinner: " + ([.players[] | select(.rank == 1).name] | join(" and "))'
echo "Check the dice: kockapoker verify $server/v1/games/$id"
