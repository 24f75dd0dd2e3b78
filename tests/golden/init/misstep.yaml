# How misstep reaches one system. Paths are relative to this file.
model:
  # state → event → next state. An event that a state leaves out must be refused there.
  states:
    created: {pay: paid, cancel: cancelled}
    paid: {ship: shipped, cancel: cancelled}
    shipped: {}
    cancelled: {}
target: http://127.0.0.1:8080  # or https://, tcp://, tls://, unix://PATH, exec:COMMAND
rate: 50                       # requests a second; 0 is no limit

# Makes a fresh entity for each sequence, and keeps its id for the requests below.
create:
  send: POST /things
  keep: {id: json.id}

# Each event's request. "*" serves every event that has none of its own.
events:
  "*":
    send: POST /things/{{id}}/{{event}}
  # pay: PUT /things/{{id}}

# 2xx accepts an event, and 4xx refuses it. If your system says it otherwise:
# accepted: json.ok == true

# Reads the entity back after every step. Remove it if the state cannot be read.
observe:
  send: GET /things/{{id}}
  read:
    state: json.state

# Where the system has other words for the states:
# names:
#   NEW: created

cleanup: DELETE /things/{{id}}

# Behind a login. What comes from env or login is masked in every report.
# login:
#   send: POST /login
#   json: {user: tester, password: "{{env.PASSWORD}}"}
#   keep: {token: json.token}
# headers: {Authorization: "Bearer {{token}}"}
