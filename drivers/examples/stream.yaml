target: exec:node stream.mjs
model:
  name: stream lock
  states:
    locked: {write: locked, release: free}
    free: {lock: locked, release: free}
create: new
events:
  "*": "{{event}}"
read: {state: json.locked}
names: {true: locked, false: free}
cleanup: forget
