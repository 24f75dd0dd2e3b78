# The same server as in etcd-lease.yaml.
model: ../models/etcd-key.yaml
target: http://127.0.0.1:2379
events:
  create:
    send: POST /v3/kv/txn
    json:
      compare: [{key: "{{base64(unique)}}", target: CREATE, create_revision: 0}]
      success: [{request_put: {key: "{{base64(unique)}}", value: "{{base64('1')}}"}}]
    accepted: json.succeeded == true   # a failed compare leaves it out
  swap:
    send: POST /v3/kv/txn
    json:
      compare: [{key: "{{base64(unique)}}", target: VALUE, value: "{{base64(text(old))}}"}]
      success: [{request_put: {key: "{{base64(unique)}}", value: "{{base64(text(new))}}"}}]
    accepted: json.succeeded == true
  delete:
    send: POST /v3/kv/deleterange
    json: {key: "{{base64(unique)}}"}
    accepted: json.deleted == '1'
observe:
  send: POST /v3/kv/range
  json: {key: "{{base64(unique)}}"}
  read:
    state: "json.kvs == null ? 'absent' : 'present'"
    value: "json.kvs == null ? 0 : int(unbase64(json.kvs[0].value))"
cleanup:
  send: POST /v3/kv/deleterange
  json: {key: "{{base64(unique)}}"}
