# One connection to Redis, after its pages on transactions and on Pub/Sub (RESP2).
name: redis connection
start: normal
states:
  normal:
    multi: transaction
    subscribe: subscribed
    unsubscribe: normal
    get: normal
    reset: normal
  transaction:  # commands are queued
    subscribe: transaction
    unsubscribe: transaction
    get: transaction
    exec: normal
    discard: normal
    reset: normal
  subscribed:
    subscribe: subscribed
    unsubscribe: normal
    reset: normal
