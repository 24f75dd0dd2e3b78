# A form with a session cookie and a hidden CSRF token. Each sequence has a cookie jar of its own.
# To try it: LOGIN_PASSWORD=secret python3 tests/support/login_site.py 8000
model: ../models/login-form.yaml
target: http://127.0.0.1:8000
create: &form              # read again before each use, because logging in or out changes the token
  send: GET /login
  accepted: status == 200
  keep: {token: "match('name=\"csrf\" value=\"([^\"]+)\"')"}
events:
  log in:
    - *form
    - send: POST /login
      form: {user: tester, password: "{{env.LOGIN_PASSWORD}}", csrf: "{{token}}"}
  log in with a wrong password:
    - *form
    - send: POST /login
      form: {user: tester, password: wrong, csrf: "{{token}}"}
  log in without the token:
    send: POST /login
    form: {user: tester, password: "{{env.LOGIN_PASSWORD}}"}
  log out:
    - *form
    - send: POST /logout
      form: {csrf: "{{token}}"}
  log out without the token: POST /logout
  view account:
    send: GET /account
    accepted: status == 200
accepted: status == 303    # a form that is refused comes back, with 200 or 403
observe:
  send: GET /account
  accepted: status in [200, 303]
  read: {state: status}
names: {200: logged in, 303: anonymous}
mix: {race: 0}             # which cookie a browser keeps after two overlapping replies is not the server's doing
