# A healthy program under supervisor, after "Process States" in its manual, and its XML-RPC reference:
# a call gives true unless it fails.
name: supervisor process
start: stopped
states:
  stopped:
    start: starting
  starting:
    stop: stopping
    within 5s: running     # startsecs, and the ticks of supervisord's loop
  running:
    stop: stopping
  stopping:
    within 5s: stopped     # stopwaitsecs, likewise
