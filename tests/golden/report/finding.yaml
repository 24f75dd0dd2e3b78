# 'refund' in 'paid' was raced, and no order of the calls explains the outcome.
# `misstep replay` runs this file, and needs only `config` and `steps`.
version: 1
config: /shop/configs/order.yaml

kind: not-linearizable
state: paid
event: refund
steps:
  - pay
  - {race: [refund, refund]}
expected: "one accepted, and the other refused"
actual: both accepted
model:
  file: models/order.yaml
  line: 6
  text: "  paid: {ship: shipped, cancel: cancelled, refund: refunded}"
reproduced: [7, 20]
shrunk: true
original_length: 2

reasons: ["1 then 2: call 2 would be refused in refunded", "2 then 1: call 1 would be refused in refunded"]
evidence:
  - step: pay
    kind: call
    events: [pay]
    from: created
    to: paid
    began: 1ms
    ended: 2ms
    exchanges:
      - role: pay
        judged: true
        request: POST /orders/7/pay
        reply: "200 {\"state\":\"paid\"}"
        told: accepted
        sent: 1ms
        received: 2ms
  - step: "race: refund | refund"
    kind: race
    events: [refund, refund]
    from: paid
    began: 2ms
    ended: 9ms
    exchanges:
      - role: refund
        call: 1
        judged: true
        request: |-
          POST /orders/7/refund
          Content-Type: application/json

          {}
        reply: "200 {}"
        told: accepted
        sent: 2ms
        received: 6.1ms
      - role: refund
        call: 2
        judged: true
        request: |-
          POST /orders/7/refund
          Content-Type: application/json

          {}
        reply: "200 {}"
        told: accepted
        sent: 2.5ms
        received: 7ms
      - role: observe
        request: GET /orders/7
        reply: "200 {\"refunded\":200}"
        told: accepted
        sent: 7.1ms
        received: 8ms
