# An SMTP session, after RFC 5321, 4.1.4 (order of commands) and 4.3.2 (replies). Outputs are reply codes.
name: smtp session
start: connected
states:
  connected: {}
  greeted:
    mail: {to: has sender, output: 250}
    reset: {output: 250}
  has sender:
    recipient: {to: has recipient, output: 250}
    reset: {to: greeted, output: 250}
  has recipient:
    recipient: {output: 250}
    data: {to: in data, output: 354}
    reset: {to: greeted, output: 250}
  in data:                 # here, a command is only a line of the message
    message: {to: greeted, output: 250}
    hello: skip
    noop: skip
    reset: skip
    unknown command: skip
    "*": skip
  "*":
    hello: {to: greeted, output: 250}
    noop: {output: 250}
    reset: {output: 250}
    message: skip
    unknown command: {refuse: true, output: 500}
    "*": {refuse: true, output: 503}
