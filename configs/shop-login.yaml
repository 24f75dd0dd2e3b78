# Start the shop with: misstep demo --serve
model: ../models/shop-login.yaml
target: http://127.0.0.1:8080
clock: {speed: 1800, slack: 50ms}  # the shop's 30 minutes take one second
create:
  send: POST /accounts
  keep: {id: json.id}
events:
  "*": POST /accounts/{{id}}/{{event}}
read: {state: json.state, output: json.message}
cleanup: DELETE /accounts/{{id}}
