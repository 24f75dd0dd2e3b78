# redis-server --bind 127.0.0.1 --port 6379 --save ''
model: ../models/redis-connection.yaml
target: tcp://127.0.0.1:6379
frame: resp
scope: connection
events:
  multi: "MULTI\r\n"
  exec: "EXEC\r\n"
  discard: "DISCARD\r\n"
  subscribe: "SUBSCRIBE misstep\r\n"
  unsubscribe: "UNSUBSCRIBE misstep\r\n"
  get: "GET misstep\r\n"
  reset: "RESET\r\n"
refused: matches('^-')
observe:                   # PING has a different answer in each state
  send: "PING\r\n"
  read:
    state: "body == '+PONG' ? 'normal' : body == '+QUEUED' ? 'transaction' : 'subscribed'"
