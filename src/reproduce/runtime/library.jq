# The config's expressions. As there, a path that leads nowhere gives null.
def safely(f): try f catch null;
def holds(f): safely(f) == true;
def dig($from; $key): safely($from[$key]);
def text: if type == "string" or . == null then . else tojson end;
def given(f): if . == null then . else f end;
def len: given(if type == "string" then utf8bytelength else length end);
def whole: if (. - round | fabs) < 1e-6 then round else trunc end;
def int: if . == true then 1 elif . == false then 0 else safely(tonumber | whole) end;
def hex($width): given(. as $n | [range($width - 1; -1; -1) | ($n / pow(16; .) | floor) % 16]
  | map("0123456789abcdef"[.:. + 1]) | add);
def plus($a; $b): if $a == null or $b == null then null else $a + $b end;
def quotient($a; $b): if $a == ($a | floor) and $b == ($b | floor) then $a / $b | trunc else $a / $b end;
def less($a; $b): ($a | type) == ($b | type) and $a < $b;
def at_most($a; $b): $a != null and ($a == $b or less($a; $b));
def among($item; $all): if ($all | type) == "array" then any($all[]; . == $item)
  else holds($all | if type == "string" then contains($item) else has($item) end) end;
def found($pattern): [.body // empty | match($pattern) | .captures[0] // . | .string][0];

# A reply, and what is taken from it as shell assignments.
def fields: reduce (gsub("\r?\n[ \t]+"; " ") | split("\n")[] | capture("^(?<name>[^: ]+):\\s*(?<value>[^\r]*)"),
  (select(startswith("HTTP/")) | null)) as $field ({}; if $field == null then {} else ($field.name | ascii_downcase) as $name
  | .[$name] |= if . == null then $field.value elif $name == "set-cookie" then . else . + ", " + $field.value end end);
def without_dots: split("/") | if last | IN(".", "..") then . + [""] else . end
  | reduce .[1:][] as $part ([]; if $part == ".." then .[:-1] elif $part == "." then . else . + [$part] end) | "/" + join("/");
def resolved($url): if test("^([^:/?#]*:|/|$)") then . else ($url | capture("//[^/?]*/?(?<path>[^?#]*)") | "/" + .path) as $base
  | capture("(?<path>[^?#]*)(?<rest>.*)")
  | (if .path == "" then $base else ($base | sub("[^/]*$"; "")) + .path | without_dots end) + .rest end;
def parsed: safely(fromjson) // safely(gsub("\\\\ud[89ab]..(?!\\\\ud[c-f])"; "\\ufffd"; "i") | fromjson);
def lines: [range(input | tonumber) | input] | join("\n");
def reply($fate; $status; $url; $headers; $body): {$fate, closed: ($fate == "closed")} + if $fate != "answered" then {} else {
  status: safely($status | tonumber), $body, json: ($body | parsed),
  header: ($headers | fields), $url} end;
def followed_location: .url as $url | .header.location | given(resolved($url));
def lost: .fate != "answered" and .fate != "silent";
def has_verdict: .told == "accepted" or .told == "refused";
def unusual_status: if (.url != "" or IN(.status; 404, 410)) and .status != null and .status > 201 then {status} else {} end;
# Where a refusal holds no new token, it may well hold a complaint in its place.
def successors($kept): with_entries(($kept[.key] | text) as $old | select(.value | scalars | values | text
  | . != "" and (length - ($old | length) | fabs) <= 1 + ($old | length) / 4 and (indices(" ") | length) == ($old | indices(" ") | length)));
def assignments($pause):
  if has_verdict and .finished == false then .told = "busy" else . end
  | if .told != "accepted" then .keep = .spent
    elif any(.keep[]?; . == null) then {told: "incomplete"} else .keep += (.optional // {} | map_values(values)) end
  | [@sh "told=\(.told) pause=\(safely($pause | tonumber) // 0.1) seen=\(del(.keep, .optional, .spent, .finished) | tojson)",
    (.keep // {} | to_entries[] | @sh "kept[\(.key)]=\(.value | text) kept_json[\(.key)]=\(.value | tojson)")]
  | join(" ") + "\u0000";

# The verdict. Where the model allows several things, `from` and `to` link the alternatives of one step
# to those of the next, and `after` allows one only once a timer may have run out.
def fits($wanted): . as $seen | has_verdict and ($wanted.told // .told) == .told
  and ($wanted.told != null or $wanted.read == null or any(.read[]; . != null) or ($wanted.or_gone and IN(.status; 404, 410)))
  and all($wanted.read // {} | to_entries[]; .key as $name | .value as $allowed | $seen.read[$name]
    | if . == null then $seen.told == "refused" or $seen.status == 204
      elif $name == "state" then ($seen.told == "refused" and (text | ascii_downcase | IN(($seen.status | tostring), "error", "fail", "failure", "false")))
        or all([.] | flatten[]; text | ascii_downcase | gsub("[ _-]"; "") | IN($allowed[]))
      else (text | IN($allowed[] | text)) or (safely(tonumber) | IN($allowed[] | numbers)) end);
def explains($check; $may_be_late): (.race // [.]) as $wanted
  | if .cut_off then $check.seen[0].told != "accepted"
    else all(range($wanted | length); . as $call | $check.seen[$call] | fits($wanted[$call])) end
    and all(.at_most // {} | to_entries[]; ($check.seen[0].read[.key] | tonumber) <= .value)
    and all(.after[]?; $may_be_late and $check.at - $check.began[.step] >= .ms * 1000);
def first_divergence($may_be_late): reduce .[] as $check ({places: [0]}; if .check then . else
  .places as $places | [$check.allowed[] | select(.from // 0 | IN($places[]))] as $open
  | [$open[] | select(explains($check; $may_be_late)) | .to // 0]
  | if . == [] then {check: ($check + {allowed: [$open[] | del(.from, .to)] | unique})} else {places: unique} end
  end) | .check // empty;
