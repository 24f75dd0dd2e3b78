# beanstalkd -l 127.0.0.1 -p 11300
model: ../models/beanstalkd-job.yaml
target: tcp://127.0.0.1:11300
frame:
  regex: '(?:(?:RESERVED \d+|OK) (?P<length>\d+)|[A-Z_]+(?: \d+)?)\r\n'
  trailer: "\r\n"
create:
  send: "put 0 0 1 3\r\njob\r\n"
  keep: {id: "match('^INSERTED (\\d+)')"}
# A reservation belongs to one connection, so the worker's events are neither raced nor broken off.
events:
  reserve: {send: "reserve-job {{id}}\r\n", via: worker, race: false, interrupt: false}
  release: {send: "release {{id}} 0 0\r\n", via: worker, race: false, interrupt: false}
  release with delay: {send: "release {{id}} 0 1\r\n", via: worker, race: false, interrupt: false}
  bury: {send: "bury {{id}} 0\r\n", via: worker, race: false, interrupt: false}
  touch: {send: "touch {{id}}\r\n", via: worker, race: false, interrupt: false}
  delete: {send: "delete {{id}}\r\n", via: worker, race: false, interrupt: false}
  disconnect: {close: true, via: worker, race: false, interrupt: false}
  kick: "kick-job {{id}}\r\n"
  delete by another: "delete {{id}}\r\n"
error: body in ['OUT_OF_MEMORY', 'INTERNAL_ERROR', 'BAD_FORMAT', 'UNKNOWN_COMMAND']
refused: body == 'NOT_FOUND'
observe:
  send: "stats-job {{id}}\r\n"
  accepted: matches('^(OK|NOT_FOUND)')
  read:
    state: "body == 'NOT_FOUND' ? 'deleted' : match('state: (\\w+)')"
names: {ready: ready, reserved: [reserved, orphaned], delayed: delayed, buried: buried, deleted: deleted}
cleanup:
  send: "delete {{id}}\r\n"
  via: worker
  accepted: body in ['DELETED', 'NOT_FOUND']
