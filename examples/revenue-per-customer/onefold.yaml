name: revenue-per-customer
country: US

sources:
  web:
    file: web_orders.csv
    columns: { placed: date, amount: decimal }
    key: order_id
  till:
    file: till_receipts.csv
    columns:
      placed: { from: Date, type: date, format: MM/DD/YYYY }
      name: { from: Customer }
      phone: { from: Telephone }
      amount: { from: Total, type: decimal }
    key: Receipt

steps:
  # Each sale is a record of its buyer.
  customers:
    resolve:
      from: [web, till]
      fields: { name: personName, email: email, phone: phone }
      survive: { email: { latest: placed } }
    select: { entity_id: entity_id, name: name, email: email, phone: phone }

  # customers.records is every sale, with its buyer's entity_id.
  revenue:
    sql: |
      SELECT c.entity_id, c.name, c.email, count(*) AS sales, sum(r.amount) AS revenue
      FROM customers.records AS r JOIN customers AS c ON c.entity_id = r.entity_id
      GROUP BY c.entity_id, c.name, c.email
      ORDER BY revenue DESC, c.entity_id

outputs:
  - { from: revenue, file: out/revenue_per_customer.csv }
  - { from: customers.changes, file: out/customer_changes.csv }
