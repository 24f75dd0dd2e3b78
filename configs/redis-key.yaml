# redis-server --bind 127.0.0.1 --port 6379 --save ''
model: ../models/redis-key.yaml
target: tcp://127.0.0.1:6379
frame: resp
clock: {slack: 20ms}
events:
  set: "SET misstep:{{unique}} 1\r\n"
  set if absent: "SET misstep:{{unique}} 1 NX\r\n"
  increment:
    send: "INCR misstep:{{unique}}\r\n"
    read: {output: "int(match('^:(\\d+)'))"}
  expire: "PEXPIRE misstep:{{unique}} 400\r\n"
  persist: "PERSIST misstep:{{unique}}\r\n"
  delete: "DEL misstep:{{unique}}\r\n"
error: matches('^-')
refused: body in [':0', '$-1']
observe:
  - send: "PTTL misstep:{{unique}}\r\n"
    accepted: matches('^:')
    read: {state: "body == ':-2' ? 'absent' : body == ':-1' ? 'persistent' : 'volatile'"}
  - send: "GET misstep:{{unique}}\r\n"
    accepted: matches('^\$')
    read: {value: "body == '$-1' ? 0 : int(match('\\n(\\d+)'))"}
cleanup:
  send: "DEL misstep:{{unique}}\r\n"
  accepted: matches('^:')
