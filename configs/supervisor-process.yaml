# supervisord -n -c configs/servers/supervisord.conf
model: ../models/supervisor-process.yaml
target: http://127.0.0.1:9001
headers: {Content-Type: text/xml}
timeout: 10s
pool: [p0, p1, p2, p3, p4, p5, p6, p7]
create:
  - send: POST /RPC2
    body: &stop >-
      <methodCall><methodName>supervisor.stopProcess</methodName><params>
      <param><value><string>pool:{{pooled}}</string></value></param>
      <param><value><boolean>0</boolean></value></param></params></methodCall>
    accepted: status == 200
  - send: POST /RPC2
    body: &info >-
      <methodCall><methodName>supervisor.getProcessInfo</methodName><params>
      <param><value><string>pool:{{pooled}}</string></value></param></params></methodCall>
    until: matches('>STOPPED<')
events:                    # with wait=false, because a call that waits is not atomic
  start:
    send: POST /RPC2
    body: >-
      <methodCall><methodName>supervisor.startProcess</methodName><params>
      <param><value><string>pool:{{pooled}}</string></value></param>
      <param><value><boolean>0</boolean></value></param></params></methodCall>
  stop: {send: POST /RPC2, body: *stop}
refused: matches('<fault>')   # a fault comes with status 200
observe:
  send: POST /RPC2
  body: *info
  read: {state: "match('statename</name>\\s*<value><string>(\\w+)')"}
