# /usr/bin/python3 -m aiosmtpd -n -l 127.0.0.1:8025
model: ../models/smtp-session.yaml
target: tcp://127.0.0.1:8025
frame: smtp
greeting: true
scope: connection
events:
  hello: "EHLO client.example\r\n"
  mail: "MAIL FROM:<sender@example.org>\r\n"
  recipient: "RCPT TO:<recipient@example.org>\r\n"
  data: "DATA\r\n"
  message: "Subject: test\r\n\r\nHello.\r\n.\r\n"
  reset: "RSET\r\n"
  noop: "NOOP\r\n"
  unknown command: "XYZZY\r\n"
accepted: matches('^[23]')
read: {output: "int(match('^(\\d+)'))"}   # SMTP has no way to read the state
