tools=(curl)
forget_connections() { :; }
open_connections() { :; }
close_connections() { :; }

encoded() {
  local LC_ALL=C place letter
  for ((place = 0; place < ${#1}; place++)); do
    letter=${1:place:1}
    if [[ $letter == [a-zA-Z0-9._~-] ]]; then printf %s "$letter"; else printf %%%02X "'$letter"; fi
  done
}
# For a value that must not be sent, these two give a space, and curl then refuses the URL.
segment() { case $1 in '' | . | ..) printf ' ' ;; *) encoded "$1" ;; esac }
on_target() {
  local origin=${TARGET%"${TARGET#*://*/}"}
  [[ $origin ]] && origin=${origin%/} || origin=$TARGET
  case $1 in
    "$origin" | "$origin"[/?]*) printf %s "$1" ;;
    '' | //* | *://*) printf ' ' ;;
    /*) printf %s "$origin$1" ;;
    *) printf %s "$TARGET/$1" ;;
  esac
}

# Cookies of a login serve every actor, and replace those of the login before.
share_login() {
  for jar in "$work"/cookies.[0-9]*; do
    [[ ! -f $jar || ! -f $work/shared-cookies ]] || { grep -vxFf "$work/shared-cookies" "$jar" >"$work/own"; mv "$work/own" "$jar"; }
  done
  [[ ! -f $work/cookies.login ]] || cp "$work/cookies.login" "$work/shared-cookies"
}

# Ends curl $delay after it has sent the request.
break_off() {
  local line trace client
  exec {trace}< <(exec curl --disable "$@" --verbose 2>&1)
  client=$!
  while read -r -u "$trace" line && [[ $line != $'> \r' ]]; do :; done
  pause "$delay"
  kill "$client" 2>/dev/null
  exec {trace}<&-
}

fate_of() { case $1 in 0) fate=answered ;; 28) fate=timed_out ;; 18 | 52 | 55 | 56) fate=closed ;; *) fate=not_sent ;; esac }

# http METHOD URL
http() {
  seconds $((timeout + delay))
  local size half headers whole=(--data-binary @"$call/request")
  local options=(--silent --globoff --path-as-is "${connection[@]}" --url "$2" --request "$1" --max-time "$seconds"
    --header @"$call/headers" --header Expect:
    --output "$call/reply" --dump-header "$call/reply-headers"
    --cookie "$work/shared-cookies" --cookie "$work/cookies.$via"
    --write-out '%{urlnum} %{exitcode} %{http_code}\n')
  [[ $how == @(abandoned|half-sent) ]] || options+=(--cookie-jar "$work/cookies.$via") # killed, it could leave that empty
  [[ $1 != HEAD ]] || options+=(--head)
  [[ -s $call/request || $1 == @(POST|PUT|PATCH) ]] || whole=()
  read -r -d '' headers <"$call/headers"
  [[ ${headers,,} == *content-type:* ]] || options+=(--header Content-Type:)
  [[ ${headers,,} != *accept-encoding:* ]] || options+=(--compressed)
  if [[ $'\n'$headers =~ $'\n'[Cc]ookie:\ ([^$'\n']*=[^$'\n']*) ]]; then # on one line with the jar's
    options+=(--cookie "${BASH_REMATCH[1]}")
    sed -i '/^[Cc]ookie: /d' "$call/headers"
  fi
  echo "$2" >"$call/url"
  [[ $how != @(half-sent|stalled) ]] || { size=$(wc -c <"$call/request") && half=$((size / 2)); }
  fate=broken_off
  if [[ $how == together ]]; then
    together+=(--next "${options[@]}" "${whole[@]}")
  elif [[ $how == abandoned ]]; then
    break_off "${options[@]}" "${whole[@]}"
  elif [[ $how == half-sent ]]; then
    break_off "${options[@]}" --http1.1 --header "Content-Length: $((size > 0 ? size : 1))" --data-binary @<(head -c "$half" "$call/request")
  elif [[ $how == stalled && -s $call/request ]]; then
    { head -c "$half" && pause "$delay" && cat; } <"$call/request" |
      send "${options[@]}" --http1.1 --header "Content-Length: $size" --header Transfer-Encoding: --upload-file -
  elif ((release > 0)); then
    # curl starts up early, and waits for the end of an empty list of options.
    send "${options[@]}" "${whole[@]}" --config <(pause_until "$release")
  else
    send "${options[@]}" "${whole[@]}"
  fi
  [[ $1 != HEAD ]] || : >"$call/reply"
}
shopt -s lastpipe
send() {
  curl --disable "$@" >"$call/outcome"
  fate_of $?
  read -r _ _ status <"$call/outcome"
  unpack
}
# With --compressed, curl gives up on a slip such as "Content-Encoding: UTF-8". So gzip that nobody asked for is left to this.
unpack() {
  local headers
  read -r -d '' headers <"$call/headers"
  [[ ${headers,,} != *accept-encoding:* && -s $call/reply ]] || return 0
  read -r -d '' headers <"$call/reply-headers"
  [[ ${headers,,} =~ $'\n'content-encoding:\ *((x-)?gzip|deflate|br|zstd) ]] || return 0
  gzip -dc <"$call/reply" >"$call/unpacked" 2>/dev/null && mv "$call/unpacked" "$call/reply" || fate=not_decoded
}

# Two programs cannot send as close together as one.
race_at_once() {
  local runner code together=() requests=("$@")
  for runner in "${!requests[@]}"; do
    become_runner "$runner"
    call=$work/race$runner begin_request
    call=$work/race$runner how=together via=$via timeout=$timeout "${requests[runner]}"
  done
  curl --disable --parallel --parallel-immediate --no-progress-meter "${together[@]:1}" >"$work/outcomes"
  while read -r runner code status; do
    become_runner "$runner"
    fate_of "$code"
    call=$work/race$runner unpack
    call=$work/race$runner read_reply "${requests[runner]}"
    [[ $told != @(busy|expired) ]] || call=$work/race$runner ask "${requests[runner]}" </dev/null
  done <"$work/outcomes"
  gather_race $#
}
