now() { echo "${EPOCHREALTIME/[.,]/}"; }
seconds() { printf '%d.%06d' $(($1 / 1000000)) $(($1 % 1000000)); }
pause() { (($1 <= 0)) || sleep "$(seconds "$1")"; }
pause_until() { pause $(($1 - $(now))); }
give_up() { echo "$*" >&2 && exit 2; }
remember() { kept[$1]=$2 kept_json[$1]=${3:-$(jq -n --arg text "$2" '$text')}; }

run_jq() {
  for name in "${!kept_json[@]}"; do printf '{"%s": %s}' "$name" "${kept_json[$name]}"; done >"$call/kept"
  jq --null-input --slurpfile all "$call/kept" "${@:2}" "(\$all | add) as \$kept | $library $rules $1"
}
evaluate() { run_jq "safely($1) | text // empty" --join-output; }

# A request is put together in the folder $call, and its reply is left there.
header() { if [[ -n $2 ]]; then echo "$1: $2"; else echo "$1;"; fi >>"$call/headers"; }
body() { printf %s "$1" >>"$call/request"; }
hex() { printf %b "$(tr -d ' \n' <<<"$1" | sed 's/../\\x&/g')" >>"$call/request"; }
program() {
  pause_until "${release:-0}"
  (cd "$FOLDER" && exec timeout "$(seconds "$timeout")" "$@") </dev/null >"$call/output" 2>/dev/null
  status=$? fate=answered
  ((status != 124)) || fate=timed_out
  printf %s "$(<"$call/output")" >"$call/reply"
}
read_reply() {
  received=$(now)
  run_jq "reply(\$fate; \$status; \$headers; \$body) | .header[\"retry-after\"] as \$pause | $1 | assignments(\$pause)" \
    --raw-output --arg fate "$fate" --arg status "${status:-0}" --rawfile headers "$call/reply-headers" \
    --rawfile body "$call/reply" >"$call/seen" || give_up "A reply could not be read."
  source "$call/seen"
}

# Sends a request, again while the target says that it was not done. Succeeds if it was accepted.
ask() {
  local first logins=0 via=${via:-0} timeout=$timeout
  first=$(now)
  while :; do
    mkdir -p "$call" && : >"$call/request" >"$call/headers" >"$call/reply" >"$call/reply-headers"
    "$1"
    if [[ $told == expired ]] && ((logins++ < 3)); then
      how='' log_in
    elif [[ $told == busy && -z $how ]] && (($(now) - first < timeout)); then
      sleep "$pause"
    else
      [[ $told == accepted ]]
      return
    fi
  done
}
must() { ask "$1" || give_up "$1 was not accepted: its reply counts as $told (status ${status:-none}, $fate)."; }

step() {
  ((tried > 1)) || echo "$1. $2"
  began[$1]=$(now) number=$1
}
# A wait counts from the last step's reply, so that this script's own work does not lengthen it.
mark() { last_step=$received; }
wait_for() { pause_until $((last_step += $1)); }

# race DELAY LANE:REQUEST...: releases the requests together, or that far apart.
race() {
  local start=$(($(now) + 150000)) apart=$1 runner runners=() all=()
  for runner in "${@:2}"; do
    release=$((start + ${#runners[@]} * apart)) call=$work/race${#runners[@]} lane=${runner%:*} ask "${runner#*:}" &
    runners+=($!)
  done
  wait "${runners[@]}"
  received=$(now)
  for runner in "${!runners[@]}"; do source "$work/race$runner/seen" && all+=("$seen"); done
  seen=$(IFS=, && echo "${all[*]}")
}

# interrupt HOW DELAY REQUEST
interrupt() {
  if [[ $1 == restart ]]; then
    local start=$(($(now) + 100000)) runner
    release=$start call=$work/race0 how=restart ask "$3" &
    runner=$!
    pause_until $((start + $2))
    restart_target
    wait "$runner"
  else
    how=$1 delay=$2 ask "$3"
  fi
  [[ $1 == stalled ]] || pause 100000
}

# Notes what was just seen, beside all that the model allows. It is judged at the end, to keep the steps quick.
expect() {
  local IFS=,
  ((tried > 1)) || echo "     $seen"
  echo "{\"step\": $number, \"at\": $received, \"began\": [${began[*]}], \"seen\": [$seen], \"allowed\": [$*]}" >>"$work/checks"
}

# One try on a fresh entity: 0 where the system agrees with the model, 1 where it does not, 2 where that is not known.
try_once() {
  work=$scratch/$tried call=$scratch/$tried/call
  mkdir -p "$call" && : >"$work/checks"
  (
    trap 'trap "" INT TERM; how="" clean_up; close_connections' EXIT
    run=r$SRANDOM$RANDOM serial=$((SRANDOM % 2000000000)) began=("$(now)") number=0
    name_entities
    open_connections
    log_in
    prepare
    mark
    steps
    exit 0
  )
  local ended=$? divergence
  divergence=$(jq --slurp --compact-output "$library first_divergence" "$work/checks") || return 2
  [[ -n $divergence ]] || return $((ended == 0 ? 0 : 2))
  jq --raw-output '"Step \(.step) gave \(.seen | map(tojson) | join(" and "))", (.allowed[:8][] | "  allowed: \(tojson)")' <<<"$divergence"
  jq --exit-status --arg weather "$weather" 'any(.seen[].told; IN($weather | split(" ")[]))' <<<"$divergence" >/dev/null || return 1
  return 2
}

main() {
  local passed=0 unjudged=0
  declare -A kept=() kept_json=()
  how='' lane=0 via=0 release=0
  for tool in jq "${tools[@]}"; do command -v "$tool" >/dev/null || give_up "This script needs $tool."; done
  for name in "${required[@]}"; do [[ -v $name ]] || give_up "Set the environment variable $name."; done
  export TARGET=${TARGET%/}
  scratch=$(mktemp -d) || exit 2
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 2' INT TERM
  for ((tried = 1; passed < TRIES; tried++)); do
    try_once
    case $? in
      0) ((++passed)) ;;
      1) echo "The fault is there (try $tried)." && exit 1 ;;
      *) ((++unjudged < 3 + passed)) || give_up "Too little could be judged." ;;
    esac
  done
  echo "The fault did not show (tries: $passed)."
}
