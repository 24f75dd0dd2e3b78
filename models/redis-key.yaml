# One key in Redis, after the reference of SET, INCR, PEXPIRE, PERSIST and DEL.
name: redis key
start: absent
vars: {value: 0}
states:
  absent:
    set: {to: persistent, do: value = 1}
    set if absent: {to: persistent, do: value = 1}
    increment: {to: persistent, do: value = 1, output: 1}
  persistent:
    set: {do: value = 1}
    increment: {do: value += 1, output: "{{value}}"}
    expire: volatile
    delete: {to: absent, do: value = 0}
  volatile:
    set: {to: persistent, do: value = 1}               # SET discards the timeout
    increment: {do: value += 1, output: "{{value}}"}   # INCR leaves it running
    expire: {restart: true}
    persist: persistent
    delete: {to: absent, do: value = 0}
    after 400ms: {to: absent, do: value = 0}
