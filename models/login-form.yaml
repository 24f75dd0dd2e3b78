# A browser session behind a login form. No form may be taken without its CSRF token.
name: login form
start: anonymous
events:
  log in with a wrong password: {}
  log in without the token: {}
  log out without the token: {}
states:
  anonymous:
    log in: logged in
    log out: anonymous
  logged in:
    log in: logged in
    view account: logged in
    log out: anonymous
