target: exec:python3 future.py
model:
  name: future
  states:
    pending: {run: running, cancel: cancelled, finish: finished}
    running: {finish: finished}
    cancelled: {cancel: cancelled}
    finished: {}
create: new {{unique}}
events:
  "*": "{{event}} {{unique}}"
read: {state: json.state}
cleanup: forget {{unique}}
