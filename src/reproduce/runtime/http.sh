tools=(curl)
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
  exec {trace}< <(exec curl "$@" --verbose 2>&1)
  client=$!
  while read -r -u "$trace" line && [[ $line != $'> \r' ]]; do :; done
  pause "$delay"
  kill "$client" 2>/dev/null
  exec {trace}<&-
}

# http METHOD URL
http() {
  local size options=(--disable --silent --globoff --path-as-is "${connection[@]}" --url "$2" --request "$1"
    --max-time "$(seconds $((timeout + ${delay:-0})))" --header @"$call/headers" --header Expect:
    --cookie "$work/shared-cookies" --cookie "$work/cookies.$via" --cookie-jar "$work/cookies.$via"
    --output "$call/reply" --dump-header "$call/reply-headers" --write-out '%{http_code}')
  size=$(wc -c <"$call/request")
  [[ $1 != HEAD ]] || options+=(--head)
  local half=$((size / 2)) whole=(--data-binary @"$call/request")
  ((size > 0)) || [[ $1 == @(POST|PUT|PATCH) ]] || whole=()
  grep -qi '^content-type' "$call/headers" || options+=(--header Content-Type:)
  fate=broken_off
  if [[ $how == abandoned ]]; then
    break_off "${options[@]}" "${whole[@]}"
  elif [[ $how == half-sent ]]; then
    break_off "${options[@]}" --http1.1 --header "Content-Length: $((size > 0 ? size : 1))" --data-binary @<(head -c $half "$call/request")
  else
    [[ $how != stalled ]] || ((size == 0)) || whole=(--http1.1 --header "Content-Length: $size" --header Transfer-Encoding: --upload-file -)
    # In a race, curl starts up early and waits for the end of an empty list of options.
    status=$(
      { [[ $how != stalled ]] || { head -c $half && pause "$delay" && cat; } <"$call/request"; } |
        curl "${options[@]}" "${whole[@]}" --config <(pause_until "$release")
    )
    case $? in 0) fate=answered ;; 28) fate=timed_out ;; 18 | 52 | 55 | 56) fate=closed ;; *) fate=not_sent ;; esac
    [[ $1 != HEAD ]] || : >"$call/reply"
  fi
}
