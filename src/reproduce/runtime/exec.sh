tools=()
forget_connections() { :; }
share_login() { :; }

# The driver answers in any order, so each answer is filed under its id. Its errors may hold secrets.
open_connections() {
  exec {driver}> >(cd "$FOLDER" && sh -c "${TARGET#exec:}" 2>/dev/null | jq --unbuffered --raw-output '"\(.id | tonumber) \(tojson)"' |
    while read -r id answer; do printf %s "$answer" >"$work/coming" && mv "$work/coming" "$work/answer.$id"; done)
}
close_connections() { [[ -z $driver ]] || exec {driver}>&-; }

# drive LINE
drive() {
  local id=$((SRANDOM % 1000000000)) line sent
  line=$(jq --null-input --compact-output --argjson id "$id" --arg via "$via" --arg send "$1" --slurpfile json "$call/request" \
    --rawfile headers "$call/headers" "$library"'{$id, session: (($via | tonumber? + 1) // 0), $send, json: $json[0], headers: ($headers | fields)}')
  pause_until "$release"
  echo "$line" >&"$driver"
  now && sent=$now fate=timed_out
  until [[ -f $work/answer.$id ]]; do
    now && ((now - sent < timeout)) || return
    sleep 0.002
  done
  fate=answered status=$(jq '.status' "$work/answer.$id")
  jq --join-output 'if .json != null then .json | tojson else .body // "" end' "$work/answer.$id" >"$call/reply"
}
