#!/usr/bin/env bash
# Usage: run-sample.sh DOORBUSTER [FLAG...]
# Runs the server and the example shop until Ctrl-C, with a webhook between them and a new sample sale.
# The flags go to `doorbuster serve`. SHOP_PORT moves the shop, and OPENS_IN_SECONDS the start.
set -euo pipefail

doorbuster=$1
shift
examples=$(dirname "$0")
opens_in=${OPENS_IN_SECONDS:-10}

# The shop needs the data folder too, and the webhook has to be added to the settings file.
data=${DOORBUSTER_DATA:-doorbuster-data}
config=${DOORBUSTER_CONFIG:-/dev/null}
flags=()
while (($#)); do
  case $1 in
    --data) data=${2:?--data needs a folder} && shift ;;
    --data=*) data=${1#*=} ;;
    --config) config=${2:?--config needs a file} && shift ;;
    --config=*) config=${1#*=} ;;
    *) flags+=("$1") ;;
  esac
  shift
done

scratch=$(mktemp -d)
stop() {
  trap '' INT TERM HUP
  local running
  mapfile -t running < <(jobs -p)
  kill "${running[@]}" 2>/dev/null || true
  wait
  rm -r "$scratch"
}
trap stop EXIT
trap 'exit 0' INT TERM HUP

fail() {
  echo "$1" >&2
  exit 1
}

start_shop() {
  # The shop's first line is its address; the later ones are for the terminal.
  mkfifo "$scratch/shop"
  SHOP_WEBHOOK_SECRET=$webhook_secret python3 "$examples/shop" --port "${SHOP_PORT:-8082}" --data "$data" \
    >"$scratch/shop" &
  shop_pid=$!
  {
    read -r shop || fail "The example shop did not start. If its port is taken, set SHOP_PORT to another."
    cat <&0 &
  } <"$scratch/shop"
}

# The server renames a new addresses.json into place once it listens.
addresses_version() { stat -c '%i %y' "$data/addresses.json" 2>/dev/null || true; }
url_of() { jq -r ".$1" "$data/addresses.json" | sed 's/^0.0.0.0:/127.0.0.1:/; s|^|http://|'; }

start_server() {
  cat "$config" - >"$scratch/settings.toml" <<TOML

[[webhook]]
name = "example-shop"
url = "$shop/webhook"
secret = "$webhook_secret"
TOML
  local before
  before=$(addresses_version)
  "$doorbuster" serve --data "$data" --config "$scratch/settings.toml" "${flags[@]}" &
  server_pid=$!
  while [[ $(addresses_version) == "$before" ]]; do
    kill -0 "$server_pid" 2>/dev/null ||
      fail "Doorbuster did not start. If a port is taken, add --listen or --admin-listen HOST:PORT."
    sleep 0.1
  done
  buyer_url=$(url_of listen) admin_url=$(url_of admin_listen)
  curl -fs --noproxy '*' --retry 60 --retry-delay 1 -o /dev/null "$admin_url/readyz" ||
    fail "Doorbuster did not become ready."
}

admin() { "$doorbuster" "$@" --data "$data" --config "$scratch/settings.toml" --admin-url "$admin_url"; }

# An id is never reused, so later runs make sample-2, sample-3 and so on. The first stays open beside them.
create_sale() {
  local run=1
  sale=sample
  while admin sale show "$sale" &>/dev/null; do sale=sample-$((++run)); done
  jq --arg id "$sale" --arg shop "$shop" --argjson opens_in "$opens_in" '
    .id = $id | .starts_at = (now + $opens_in | todate) | .ends_at = (now + 365 * 86400 | todate)
    | .login_url |= sub("sample$"; $id)
    | (.image_url, .logo_url, .login_url, .checkout_url) |= sub("^http://[^/]+"; $shop)
  ' "$examples/sample-sale.json" | admin sale create - >/dev/null
}

webhook_secret=whsec_$(head -c 32 /dev/urandom | base64)
start_shop
start_server
create_sale

token_hint=$(printf 'cat %q' "$data/admin-token")
[[ -z ${DOORBUSTER_ADMIN_TOKEN:-} ]] || token_hint='printenv DOORBUSTER_ADMIN_TOKEN'
cat <<TEXT

The sample sale opens in $opens_in seconds. Buy as a guest, or sign in at the shop; the payment is pretend.

  Sale's page   $buyer_url/s/$sale
  Example shop  $shop/
  Console       $admin_url/
  Admin token   $token_hint

Ctrl-C stops everything.

TEXT
wait -n "$server_pid" "$shop_pid" || fail "The server or the shop has stopped."
