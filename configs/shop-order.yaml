# Start the shop with: misstep demo --serve
model: ../models/shop-order.yaml
target: http://127.0.0.1:8080
create:
  send: POST /orders
  keep: {id: json.id}
events:
  "*": POST /orders/{{id}}/{{event}}
read: {state: json.state}
observe:
  send: GET /orders/{{id}}
  read: {state: json.state, charged: json.charged}
cleanup: DELETE /orders/{{id}}
