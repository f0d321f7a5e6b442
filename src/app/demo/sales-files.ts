import { csvText } from "./csv-text.js";
import { personName } from "./people.js";
import type { Random } from "./random.js";

export interface Product {
  readonly sku: string;
  readonly title: string;
  readonly price: number;
}

const EMPLOYEES = 120;
const TRANSACTIONS = 1000;

export function makeProducts(random: Random): Product[] {
  const titles = ["Oak", "Steel", "Linen", "Clay", "Copper"].flatMap((material) =>
    ["bowl", "lamp", "tray", "stool", "planter", "clock", "hook", "frame", "jug"].map(
      (thing) => `${material} ${thing}`,
    ),
  );
  return titles.map((title, at) => ({ sku: `P-${101 + at}`, title, price: random.between(8, 180) / 2 }));
}

/** Sales from two tills, one of them with a date that does not exist. */
export function salesFiles(
  products: readonly Product[],
  accounts: readonly string[],
  random: Random,
): Record<string, string> {
  const sale = (): { sku: string; units: number; total: string; date: string } => {
    const [{ sku, price }, units] = [random.pick(products), random.between(1, 4)];
    return { sku, units, total: (price * units).toFixed(2), date: random.date(2026, 2026) };
  };
  const online = Array.from({ length: 900 }, sale).map(({ sku, units, total, date }, at) => ({
    order_id: 70_001 + at,
    account: random.pick(accounts),
    product_sku: sku,
    quantity: units,
    sale_amount: total,
    order_timestamp: `${date} ${random.between(10, 22)}:${random.between(10, 59)}:00`,
  }));
  const kiosk = Array.from({ length: 400 }, sale).map(({ sku, units, total, date }, at) => ({
    transaction_id: at + 1,
    item_code: sku.toLowerCase().replace("-", ""),
    units_sold: units,
    total_price: `$${total}`,
    sale_date: date.replace(/(....)-(..)-(..)/, "$2/$3/$1"),
  }));
  random.pick(kiosk).sale_date = "02/30/2026";
  return { "data/online_sales.csv": csvText(online), "data/kiosk_sales.csv": csvText(kiosk) };
}

/** Transactions that name their seller by number, and a directory with `EMP-001` ids that has lost its leavers. */
export function staffFiles(random: Random): Record<string, string> {
  const employees = Array.from({ length: EMPLOYEES }, (_, at) => ({
    employee_id: `EMP-${String(at + 1).padStart(3, "0")}`,
    name: personName(random),
    department: random.pick(["Shop floor", "Trade desk", "Web orders", "Workshop"]),
  })).filter(() => random.chance(0.86));
  const transactions = Array.from({ length: TRANSACTIONS }, (_, at) => ({
    order_id: 1001 + at,
    seller_id: random.between(1, EMPLOYEES),
    amount: (random.between(500, 60_000) / 100).toFixed(2),
    status: random.pick(["paid", "paid", "paid", "due", "refunded"]),
  }));
  return { "data/employees.csv": csvText(employees), "data/transactions.csv": csvText(transactions) };
}
