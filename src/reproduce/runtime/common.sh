now() { now=${EPOCHREALTIME/[.,]/}; }
seconds() { printf -v seconds %d.%06d $(($1 / 1000000)) $(($1 % 1000000)); }
pause() { (($1 <= 0)) || { seconds "$1" && sleep "$seconds"; }; }
pause_until() { now && pause $(($1 - now)); }
give_up() { echo "$*" >&2 && exit 2; }
remember() { kept[$1]=$2 kept_json[$1]=${3:-$(jq -n --arg text "$2" '$text')}; }

# Prints JSON without the secrets of this try.
say() {
  local text=$1 secret
  while IFS= read -r secret; do
    secret=${secret//\\/\\\\} secret=${secret//\"/\\\"} # as JSON spells it
    ((${#secret} < 4)) || text=${text//"$secret"/***}
  done <"$work/secrets"
  echo "$text"
}
note_secrets() {
  local name
  for name in "${required[@]}"; do echo "${!name}"; done
  for name in "${!kept[@]}"; do [[ " ${secret_keeps[*]} " != *" ${name%.*} "* ]] || echo "${kept[$name]}"; done
} >>"$work/secrets"

all_kept() {
  local name members=
  for name in "${!kept_json[@]}"; do members+=",\"$name\": ${kept_json[$name]}"; done
  echo "{${members#,}}"
}
evaluate() { all_kept | jq --join-output "$library . as \$kept | safely($1) | text // empty"; }

# A request is put together in the folder $call, and its reply is left there.
header() { if [[ -n $2 ]]; then echo "$1: $2"; else echo "$1;"; fi >>"$call/headers"; }
body() { printf %s "$1" >>"$call/request"; }
hex() { printf %b "$(tr -d ' \n' <<<"$1" | sed 's/../\\x&/g')" >>"$call/request"; }
program() {
  pause_until "${release:-0}"
  seconds "$timeout"
  # A daemon that it starts must not keep this script's helpers alive.
  (close_connections && cd "$FOLDER" && exec timeout "$seconds" "$@") </dev/null >"$call/output" 2>/dev/null \
    {to_reader}>&- {from_reader}<&-
  status=$? fate=answered
  ((status != 124)) || fate=timed_out
  printf %s "$(<"$call/output")" >"$call/reply"
}
begin_request() {
  [[ -d $call ]] || mkdir -p "$call"
  local part
  for part in url request headers reply reply-headers; do : >"$call/$part"; done
}

# jq is slow to start, so one serves all replies but those of a race. It is given lines, each lot after its count.
reader() {
  jq --null-input --raw-input --raw-output --unbuffered "$library inputs as \$request | (input | fromjson) as \$kept
    | $rules reply(input; input; input; lines; lines) | .header[\"retry-after\"] as \$pause
    | reading(\$request) + unusual_status | assignments(\$pause)"
}
reply_lines() {
  local lines part url
  read -r url <"$call/url"
  echo "$1" && all_kept && printf '%s\n' "$fate" "${status:-0}" "$url"
  for part in reply-headers reply; do
    mapfile lines <"$call/$part"
    [[ ${lines[*]: -1} == *$'\n' || ${#lines[@]} == 0 ]] && lines+=($'\n') || lines[-1]+=$'\n'
    printf %s "${#lines[@]}"$'\n' "${lines[@]}"
  done
}
read_reply() {
  now && received=$now
  local assignments
  if [[ $call == "$work"/race* ]]; then
    IFS= read -r -d '' assignments < <(reply_lines "$1" | reader)
  else
    reply_lines "$1" >&"$to_reader"
    IFS= read -r -d '' -t 20 -u "$from_reader" assignments
  fi || give_up "A reply could not be read."
  echo "$assignments" >"$call/seen"
  source "$call/seen"
}

# Sends a request, again while the target says that it was not done. Succeeds if it was accepted.
ask() {
  now
  local first=$now logins=0 via=$via timeout=$timeout
  while :; do
    begin_request
    "$1"
    read_reply "$1"
    if [[ $told == expired ]] && ((logins++ < 3)); then
      how='' log_in
    elif [[ $told == busy && -z $how ]] && ((received - first < timeout)); then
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
  now && began[$1]=$now number=$1
}
# A wait counts from the last step's reply, so that this script's own work does not lengthen it.
mark() { last_step=$received; }
wait_for() { pause_until $((last_step += $1)); }

# What a call has kept on its way to a race is its own.
keep_for_runner() {
  local name
  for name in "${!kept[@]}"; do printf 'remember %q %q %q\n' "$name" "${kept[$name]}" "${kept_json[$name]}"; done >"$work/kept$1"
}
become_runner() { [[ ! -f $work/kept$1 ]] || source "$work/kept$1"; }

# race DELAY LANE:REQUEST...: releases the requests together, or that far apart.
race() {
  now
  local start=$((now + 150000)) apart=$1 runner runners=()
  rm -f "$work"/race*/seen
  for runner in "${@:2}"; do
    become_runner ${#runners[@]}
    release=$((start + ${#runners[@]} * apart)) call=$work/race${#runners[@]} lane=${runner%:*} ask "${runner#*:}" &
    runners+=($!)
  done
  wait "${runners[@]}"
  gather_race $(($# - 1))
}
gather_race() {
  local runner all=() IFS=,
  for ((runner = 0; runner < $1; runner++)); do
    [[ -f $work/race$runner/seen ]] || give_up "A call could not be sent."
    source "$work/race$runner/seen" && all+=("$seen")
  done
  rm -f "$work"/kept[0-9]
  now && received=$now seen=${all[*]}
}

# interrupt HOW DELAY REQUEST
interrupt() {
  if [[ $1 == restart ]]; then
    now
    local start=$((now + 100000)) runner
    rm -f "$work/race0/seen"
    release=$start call=$work/race0 how=restart ask "$3" &
    runner=$!
    pause_until $((start + $2))
    restart_target
    wait "$runner"
    gather_race 1
    forget_connections
  else
    how=$1 delay=$2 ask "$3"
  fi
  [[ $1 == stalled ]] || pause 100000
}

# Notes what was just seen, beside all that the model allows. It is judged at the end, to keep the steps quick.
expect() {
  note_secrets
  ((tried > 1)) || say "     $seen"
  local IFS=,
  echo "{\"step\": $number, \"at\": $received, \"began\": [${began[*]}], \"seen\": [$seen], \"allowed\": [$*]}" >>"$work/checks"
}

# One try on a fresh entity: 0 where the system agrees with the model, 1 where it does not, 2 where that is not known.
try_once() {
  work=$scratch/$tried call=$scratch/$tried/call
  mkdir -p "$call" && : >"$work/checks"
  (
    trap 'trap "" INT TERM; how="" clean_up; close_connections' EXIT
    mkfifo "$work/readings"
    exec {to_reader}> >(trap '' INT TERM && reader >"$work/readings") {from_reader}<"$work/readings"
    run=r$SRANDOM$RANDOM serial=$((SRANDOM % 2000000000)) number=0
    name_entities
    open_connections
    log_in
    now && began=("$now")
    prepare
    mark
    steps
    exit 0
  )
  local ended=$? divergence
  divergence=$(jq --slurp --compact-output "$library first_divergence(true)" "$work/checks") || return 2
  if [[ -z $divergence ]]; then
    ((ended == 0)) || return 2
    [[ -z $(jq --slurp "$library first_divergence(false)" "$work/checks") ]] && return
    echo "This try ran so late that a timer may have fired by right."
    return 2
  fi
  say "$(jq --raw-output '"Step \(.step) gave \(.seen | map(tojson) | join(" and "))",
    (.allowed[:8][] | "  allowed: \(tojson)")' <<<"$divergence")"
  jq --exit-status --arg weather "$weather" 'any(.seen[] | .told, (.status | tostring); IN($weather | split(" ")[]))' <<<"$divergence" >/dev/null || return 1
  return 2
}

main() {
  local passed=0 unjudged=0 missing=()
  declare -A kept=() kept_json=()
  how='' delay=0 lane=0 via=0 release=0
  for tool in jq "${tools[@]}"; do command -v "$tool" >/dev/null || give_up "This script needs $tool."; done
  for name in "${required[@]}"; do [[ -v $name ]] || missing+=("Set the environment variable $name."); done
  ((${#missing[@]} == 0)) || give_up "${missing[@]}"
  [[ $TRIES == [1-9]*([0-9]) ]] || give_up "TRIES must be a number from 1 up."
  export TARGET=${TARGET%/}
  scratch=$(mktemp -d) || exit 2
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 2' INT TERM
  for ((tried = 1; passed < TRIES; tried++)); do
    try_once
    case $? in
      0) ((++passed)) ;;
      1) echo "The fault is there (try $tried)." && exit 1 ;;
      *) ((++unjudged < 4 + passed)) || give_up "Too little could be judged." ;;
    esac
  done
  echo "The fault did not show (tries: $passed)."
}
