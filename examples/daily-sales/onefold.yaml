# Consolidates one day's online and kiosk sales, as a file and as a table.
name: daily-sales
timezone: America/New_York
schedule: "15 2 * * *"

sources:
  online_sales:
    file: online_sales.csv
    columns:
      quantity: integer
      sale_amount: { type: decimal, scale: 2 }
      order_timestamp: timestamp
    day: order_timestamp
    maxRejects: 10

  kiosk_sales:
    postgres: { url: "${SALES_DATABASE_URL}", table: kiosk_sales }
    columns:
      units_sold: integer
      total_price: decimal
      # The kiosks store the date as text.
      sale_date: { type: timestamp, format: MM/DD/YYYY }
    day: sale_date
    maxRejects: 10

steps:
  online:
    from: online_sales
    select:
      sale_id: "'ONL-' || order_id"
      source: "'Online'"
      product_identifier: product_sku
      quantity_sold: quantity
      revenue: sale_amount
      sale_datetime: order_timestamp

  kiosk:
    from: kiosk_sales
    select:
      sale_id: "'KSK-' || transaction_id"
      source: "'Kiosk'"
      product_identifier: item_code
      quantity_sold: units_sold
      revenue: total_price
      sale_datetime: sale_date

  daily_consolidated_sales:
    union: [online, kiosk]
    contract:
      required: [sale_id, product_identifier, quantity_sold, revenue]
      unique: [sale_id]

outputs:
  - from: daily_consolidated_sales
    file: "out/daily_consolidated_sales-{date}.csv"
  - from: daily_consolidated_sales
    postgres: { url: "${SALES_DATABASE_URL}", table: daily_consolidated_sales }
    mode: replaceDay
    day: sale_datetime
  - from: kiosk_sales.rejects
    file: "out/kiosk_rejects-{date}.csv"
