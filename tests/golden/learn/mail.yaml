name: mail
start: start
events:
  hello: {}
  mail: {}
  rcpt: {}
  message: {}
  reset: {}
states:
  start:
    hello: after hello
    reset: start
  after hello:
    hello: after hello
    mail: "after hello, mail"
    reset: after hello
  "after hello, mail":
    hello: after hello
    rcpt: "after hello, mail, rcpt"
    reset: after hello
  "after hello, mail, rcpt":
    hello: after hello
    rcpt: "after hello, mail, rcpt"
    message: after hello
    reset: after hello
