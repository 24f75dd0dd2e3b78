# etcd --data-dir "$(mktemp -d)" --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
model: ../models/etcd-lease.yaml
target: http://127.0.0.1:2379
clock: {slack: 1s}         # etcd looks for expired leases twice a second, and then has to commit their end
events:
  grant:
    send: POST /v3/lease/grant
    json: {ID: "{{text(serial)}}", TTL: 3}
  keep alive:
    send: POST /v3/lease/keepalive
    json: {ID: "{{text(serial)}}"}
    accepted: json.result.TTL != null
  revoke:
    send: POST /v3/lease/revoke
    json: {ID: "{{text(serial)}}"}
  attach:
    send: POST /v3/kv/put
    json: {key: "{{base64(unique)}}", lease: "{{text(serial)}}"}
  delete key:
    send: POST /v3/kv/deleterange
    json: {key: "{{base64(unique)}}"}
    accepted: json.deleted == '1'
observe:
  send: POST /v3/lease/timetolive
  json: {ID: "{{text(serial)}}", keys: true}
  read:
    state: "json.grantedTTL == null ? 'unknown' : json.keys == null ? 'granted' : 'attached'"
names: {unknown: [none, gone], granted: granted, attached: attached}
