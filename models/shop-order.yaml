# An order in the demo's shop. Seven cells are valid; the other 23 must be refused and change nothing.
name: order
start: created
vars: {charged: 0}
states:
  created:
    pay: {to: paid, do: charged += 100}
    cancel: cancelled
  paid:
    ship: shipped
    cancel: {to: cancelled, do: charged -= 100}
    refund: {to: refunded, do: charged -= 100}
  shipped:
    deliver: delivered
  delivered:
    refund: {to: refunded, do: charged -= 100}
  refunded: {}
  cancelled: {}
