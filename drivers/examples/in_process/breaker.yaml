# A circuit breaker. An event is a call, and whether that call would work; an open breaker lets none through.
model:
  states:
    closed: {succeed: closed, fail: shaky}
    shaky: {succeed: closed, fail: open}
    open: {after 30s: half open}
    half open: {succeed: closed, fail: open}
target: exec:in-process  # never started: the scheme makes each request a `send` line and its `json`
rate: 20                 # so that ten simulated minutes are at most 12,000 requests
create: create
events:
  "*": "{{event}}"
read: {state: body}
