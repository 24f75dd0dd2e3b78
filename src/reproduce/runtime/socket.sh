tools=(python3)
share_login() { :; }

# The shell can speak neither TLS nor binary frames, so a small program holds the connections.
open_connections() {
  exec {orders}> >(exec python3 -c "$connections" "$TARGET" "${connection[@]}")
}
close_connections() { [[ -z $orders ]] || exec {orders}>&-; }
forget_connections() { close_connections && rm -f "$work"/open.* && open_connections; }

order() {
  [[ -p $call/done ]] || mkfifo "$call/done"
  printf '%s\0' "$call" "$via.$lane" "$1" "$release" "$delay" "$timeout" "${@:2}" >"$call/order"
  echo "$call/order" >&"$orders"
  read -r -t $(((3 * timeout + delay) / 1000000 + 10)) fate <>"$call/done" || give_up "The connections are lost."
  [[ $fate == @(answered|silent) && $1 != close ]] || rm -f "$work/open.$via.$lane"
}

# exchange REPLIES FRAME [REGEX TRAILER], or "smtp final" to read past a 1yz
exchange() {
  if [[ ! -e $work/open.$via.$lane ]]; then
    : >"$work/open.$via.$lane"
    call=$call/opening how='' release=0 on_connect
  fi
  order "${how:-whole}" "$@"
  [[ $2 != smtp ]] || status=$(tail -n 1 "$call/reply" | head -c 3)
}
connect_now() { begin_request && exchange 0 line; }
hang_up() { order close 0 line; }
