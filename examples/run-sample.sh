#!/usr/bin/env bash
# Usage: run-sample.sh DOORBUSTER [FLAG...]
# Serves the sample sale until Ctrl-C, and prints how to buy from it.
set -euo pipefail

doorbuster=$1
shift
data=${DOORBUSTER_DATA:-doorbuster-data}
previous=
for word in "$@"; do
  [[ $previous != --data ]] || data=$word
  [[ $word != --data=* ]] || data=${word#*=}
  previous=$word
done
data_flag=
[[ $data == doorbuster-data ]] || data_flag=$(printf ' --data %q' "$data")

# The server renames a new addresses.json into place once it listens.
addresses() { stat -c '%i %y' "$data/addresses.json" 2>/dev/null || true; }
before=$(addresses)
"$doorbuster" serve --data "$data" "$@" &
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server"' EXIT
trap 'exit 0' INT TERM
while [[ $(addresses) == "$before" ]]; do
  kill -0 "$server" 2>/dev/null || exit 1
  sleep 0.1
done

"$doorbuster" sale create --data "$data" "$(dirname "$0")/sample-sale.json"
origin=http://$(jq -r .listen "$data/addresses.json")
cat <<TEXT

The sample sale is open. To buy from it and pay, run this in another terminal, in $PWD:

  auth="Authorization: Bearer \$($doorbuster token$data_flag buyer-$RANDOM)"
  buy=\$(curl -s -X POST -H "\$auth" $origin/v1/sales/sample/path | jq -r .path)
  order=\$(curl -s -H "\$auth" -H 'Idempotency-Key: 1' -d '{"sku":"size-42"}' "$origin\$buy" | jq -r .id)
  $doorbuster order pay$data_flag "\$order" payment-1

Ctrl-C stops the server.
TEXT
wait "$server"
