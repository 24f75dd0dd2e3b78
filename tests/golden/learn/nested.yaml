name: login
start: out at the start
events:
  correct: {}
  wrong: {}
  log out: {}
states:
  out:  # the system shows all of these under this one name
    inside:
      start: out at the start
      states:
        out at the start:
          correct: {to: logged in, output: welcome}
          wrong: {to: out after wrong, output: try again}
          log out: {refuse: true, output: not logged in}
        out after wrong:
          correct: {to: logged in, output: welcome}
          wrong: {to: out after wrong ×2, output: try again}
          log out: {refuse: true, output: not logged in}
        out after wrong ×2:
          correct: {to: logged in, output: welcome}
          wrong: {to: locked, output: locked for 30 minutes}
          log out: {refuse: true, output: not logged in}
  logged in:
    correct: {refuse: true, output: already logged in}
    wrong: {refuse: true, output: already logged in}
    log out: {to: out at the start, output: goodbye}
  locked:
    correct: {refuse: true, output: account locked}
    wrong: {refuse: true, output: account locked}
    log out: {refuse: true, output: not logged in}
