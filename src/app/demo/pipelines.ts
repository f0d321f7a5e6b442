/** The first line of the demo's pipeline, by which a folder is known to hold the demo. */
export const DEMO_HEADING = "# The Onefold demo: a small retailer. All of its data is made up.";

export const PRODUCTS_PIPELINE = `# Fetches the product list from a paged API, which \`onefold demo\` serves while it runs.
name: products
sources:
  products:
    http:
      url: \${PRODUCT_API}
      records: items
      paginate: { type: page, param: page, totalPages: pages }
    columns: { price: { type: decimal, scale: 2 } }
    key: sku
outputs:
  - { from: products, file: data/products.csv }
`;

export const RETAILER_PIPELINE = `${DEMO_HEADING}
name: retailer
country: US

sources:
  # Three systems know the customers, each under its own column names.
  crm:
    file: data/crm.csv
    columns: { born: date, updated: date }
    key: id
  shop:
    file: data/shop.json
    columns:
      id: { from: account }
      first_name: { from: name__first }
      last_name: { from: name__last }
      email: { from: mail }
      phone: { from: mobile }
      street: { from: address__line }
      postcode: { from: address__zip }
      updated: { from: lastSeen, type: date }
    key: id
  billing:
    file: data/billing.csv # with semicolons
    headerRow: 3 # under a title
    columns:
      id: { from: Debtor No }
      first_name: { from: Forename }
      last_name: { from: Surname }
      born: { from: Date of Birth, type: date }
      phone: { from: Telephone }
      city: { from: Town }
      postcode: { from: ZIP }
    key: id

  # Two tills, brought to one shape.
  online:
    file: data/online_sales.csv
    columns: { quantity: integer, sale_amount: decimal, order_timestamp: timestamp }
    select:
      sale_id: "'ONL-' || order_id"
      account: account
      sku: product_sku
      units: quantity
      revenue: sale_amount
      sold_at: order_timestamp
  kiosk:
    file: data/kiosk_sales.csv
    columns:
      units_sold: integer
      total_price: decimal
      sale_date: { type: timestamp, format: MM/DD/YYYY }
    select:
      sale_id: "'KSK-' || transaction_id"
      account: "CAST(NULL AS VARCHAR)"
      sku: item_code
      units: units_sold
      revenue: total_price
      sold_at: sale_date
    maxRejects: 1% # a row with a bad date is set aside, and does not stop the run
  products:
    file: data/products.csv # written by products.yaml

  transactions:
    file: data/transactions.csv
    columns: { order_id: integer, seller_id: integer, amount: decimal }
  employees:
    file: data/employees.csv

steps:
  customers:
    resolve:
      from: [crm, shop, billing]
      fields:
        first_name: givenName
        last_name: familyName
        born: date
        email: email
        phone: phone
        street: address
        city: city
        postcode: postcode
      distinct: [billing]
      survive: { email: { latest: updated }, updated: max }

  all_sales:
    union: [online, kiosk]
  sales:
    # The kiosk writes P-101 as p101.
    join: { left: all_sales, right: products, key: sku, normalize: alphanumeric, take: [title] }
    contract: { unique: [sale_id], minMatchRate: 1 }

  enriched:
    # The directory writes seller 7 as EMP-007.
    join:
      left: transactions
      right: employees
      key: { seller_id: employee_id }
      normalize: digits
      take: [name, department]
    contract:
      unique: [order_id]
      required: [seller_id]
      values: { status: [paid, due, refunded] }

  revenue:
    sql: |
      SELECT m.entity_id, count(*) AS orders, sum(s.revenue) AS revenue
      FROM sales s JOIN customers.members m ON m.source = 'shop' AND m.key = s.account
      GROUP BY m.entity_id
      ORDER BY revenue DESC, m.entity_id

outputs:
  - { from: customers, file: out/customers.csv }
  - { from: customers.review, file: out/review.csv }
  - { from: sales, file: out/sales.csv }
  - { from: enriched, file: out/enriched.csv }
  - { from: revenue, file: out/revenue.csv }
`;
