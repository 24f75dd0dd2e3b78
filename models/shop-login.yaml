# The demo shop's login: three wrong passwords in a row lock the account for 30 minutes.
name: login
start: ready
states:
  ready:
    correct: {to: logged in, output: welcome}
    wrong: {to: 1 failure, output: try again}
  1 failure:
    correct: {to: logged in, output: welcome}
    wrong: {to: 2 failures, output: try again}
  2 failures:
    correct: {to: logged in, output: welcome}
    wrong: {to: locked, output: locked for 30 minutes}
  locked:
    correct: {refuse: true, output: account locked}
    wrong: {refuse: true, output: account locked}
    after 30m: ready
  logged in:
    log out: {to: ready, output: goodbye}
