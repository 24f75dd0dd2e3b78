# mkdir -p -m 777 /tmp/dav/files && nginx -e stderr -p /tmp/dav -c "$PWD/configs/servers/nginx.conf"
model: ../models/webdav-resource.yaml
target: http://127.0.0.1:8088
create: MKCOL /{{unique}}/
events:
  put: {send: "PUT /{{unique}}/it", body: some text}
  put member: {send: "PUT /{{unique}}/it/member", body: some text}
  make collection: MKCOL /{{unique}}/it/
  delete file: DELETE /{{unique}}/it
  delete collection: DELETE /{{unique}}/it/
  copy file:
    send: COPY /{{unique}}/it
    headers: {Destination: "/{{unique}}/copy"}
  move file:
    send: MOVE /{{unique}}/it
    headers: {Destination: "/{{unique}}/moved"}
  move collection onto itself:
    send: MOVE /{{unique}}/it/
    headers: {Destination: "/{{unique}}/it/"}
observe:
  send: HEAD /{{unique}}/it
  accepted: status in [200, 301, 404]
  read: {state: status}
names: {200: file, 301: collection, 404: absent}
cleanup: DELETE /{{unique}}/
