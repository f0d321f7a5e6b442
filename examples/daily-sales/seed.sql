-- The kiosks' table, with invented sales. The date of sale 904 is impossible.
CREATE TABLE kiosk_sales (
  transaction_id integer PRIMARY KEY,
  item_code text NOT NULL,
  units_sold integer NOT NULL,
  total_price numeric(10, 2) NOT NULL,
  sale_date text NOT NULL
);

INSERT INTO kiosk_sales VALUES
  (901, 'TEA-MINT', 2, 14.80, '05/11/2026'),
  (902, 'MUG-BLUE', 1, 12.50, '05/12/2026'),
  (903, 'TEA-ASSAM', 4, 35.80, '05/12/2026'),
  (904, 'POT-IRON', 1, 64.00, '05/32/2026'),
  (905, 'TEA-MINT', 1, 7.40, '05/13/2026');
