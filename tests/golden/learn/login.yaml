name: login
start: start
events:
  correct: {}
  wrong: {}
  log out: {}
states:
  start:
    correct: {to: after correct, output: welcome}
    wrong: {to: after wrong, output: try again}
    log out: {refuse: true, output: not logged in}
  after correct:
    correct: {refuse: true, output: already logged in}
    wrong: {refuse: true, output: already logged in}
    log out: {to: start, output: goodbye}
  after wrong:
    correct: {to: after correct, output: welcome}
    wrong: {to: after wrong ×2, output: try again}
    log out: {refuse: true, output: not logged in}
  after wrong ×2:
    correct: {to: after correct, output: welcome}
    wrong: {to: after wrong ×3, output: locked for 30 minutes}
    log out: {refuse: true, output: not logged in}
  after wrong ×3:
    correct: {to: after correct, output: welcome}
    wrong: {refuse: true, output: account locked}
    log out: {to: start, output: goodbye}
