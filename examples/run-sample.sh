#!/usr/bin/env bash
# Usage: run-sample.sh DOORBUSTER [FLAG...]
# Runs the server and the example shop until Ctrl-C, with a webhook between them, a new sale and a new campaign.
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
types = ["order.paid", "order.expired", "order.cancelled", "payment.refund_due", "sale.settled"]
concurrency = 4
TOML
  if grep -Eq '^\s*(admin_token|buyer_secret)\s*=' "$scratch/settings.toml"; then
    echo "The example shop reads no settings file: it needs DOORBUSTER_ADMIN_TOKEN and DOORBUSTER_BUYER_SECRET." >&2
  fi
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

# Later runs make sample-2, festival-2 and so on. The first sale stays open beside them.
choose_ids() {
  local run=1 suffix=
  # An interrupted run may have made only the campaign's first slot.
  while admin sale show "sample$suffix" &>/dev/null || admin sale show "festival$suffix-home" &>/dev/null; do
    suffix=-$((++run))
  done
  sale=sample$suffix campaign=festival$suffix
}

# Takes a sale on standard input, and points its URLs at this run's shop.
create() {
  jq --arg shop "$shop" '
    .id as $id | .login_url |= sub("=.*"; "=" + $id)
    | (.image_url, .logo_url, .login_url, .checkout_url, .products[]?.image_url) |= sub("^http://[^/]+"; $shop)
  ' | admin sale create - >/dev/null
}

create_sale() {
  jq --arg id "$sale" --argjson opens_in "$opens_in" '
    .id = $id | .starts_at = (now + $opens_in | todate) | .ends_at = (now + 365 * 86400 | todate)
  ' "$examples/sample-sale.json" | create
}

# The slots start on the hour and last for four. The first is already on.
create_campaign() {
  local slot
  jq -c --arg campaign "$campaign" '
    .shared + .slots[] | (((now / 3600 | floor) + .starts_in_hours) * 3600) as $start | del(.starts_in_hours)
    | .campaign = $campaign | .id = "\($campaign)-\(.id)"
    | .starts_at = ($start | todate) | .ends_at = ($start + 4 * 3600 | todate)
  ' "$examples/sample-campaign.json" | while read -r slot; do create <<<"$slot"; done
}

# post_as TOKEN PATH [CURL_FLAG...]
post_as() { curl -fsS --noproxy '*' -X POST -H "Authorization: Bearer $1" "$buyer_url$2" "${@:3}"; }

# A few buyers have been before you, so that the first slot has progress to show.
buy_early() {
  local basket buyer=0 token path order
  jq -c '.early_baskets[] | {lines: to_entries | map({sku: .key, quantity: .value})}' \
    "$examples/sample-campaign.json" | while read -r basket; do
    buyer=$((buyer + 1))
    token=$("$doorbuster" token "early-bird-$buyer" --data "$data" --config "$scratch/settings.toml")
    path=$(post_as "$token" "/v1/sales/$campaign-home/path?wait=30" | jq -r .path) &&
      order=$(post_as "$token" "$path" -H 'Idempotency-Key: 1' -d "$basket" | jq -r .id) &&
      admin order pay "$order" "early-$order" >/dev/null || exit
  done
}

webhook_secret=whsec_$(head -c 32 /dev/urandom | base64)
start_shop
start_server
choose_ids
create_campaign
buy_early || echo "The campaign's early buyers were turned away." >&2
create_sale

token_hint=$(printf 'cat %q' "$data/admin-token")
[[ -z ${DOORBUSTER_ADMIN_TOKEN:-} ]] || token_hint='printenv DOORBUSTER_ADMIN_TOKEN'
cat <<TEXT

The campaign's first time slot is on, and the sample sale opens in $opens_in seconds.
Buy as a guest, or sign in at the shop; the payment is pretend.

  Campaign      $buyer_url/c/$campaign
  Sale's page   $buyer_url/s/$sale
  Example shop  $shop/
  Console       $admin_url/
  Admin token   $token_hint

Ctrl-C stops everything.

TEXT
wait -n "$server_pid" "$shop_pid" || fail "The server or the shop has stopped."
