import { join } from "node:path";
import { personName } from "../../src/app/demo/people.js";
import { Random } from "../../src/app/demo/random.js";
import type { Pipeline } from "../../src/index.js";
import { cachedFolder } from "./folders.js";
import { writeLines } from "./write-lines.js";

/**
 * A folder with `transactions.csv`, whose `customer_id` is an integer, and `employees.csv`, a tenth as long,
 * with `EMP-001` ids. About 85% of the transactions have an employee.
 */
export function ordersWorkload(transactions: number): string {
  return cachedFolder(`orders-${transactions}`, (folder) => {
    const random = new Random(1);
    const employees = Math.ceil(transactions / 10);
    writeLines(join(folder, "employees.csv"), "employee_id,name,department,salary,hire_date,active", employees, (at) =>
      [
        `EMP-${String(at + 1).padStart(3, "0")}`,
        personName(random),
        random.pick(["Finance", "Logistics", "Marketing", "Support"]),
        random.between(35, 140) * 1000,
        random.date(2012, 2025),
        random.chance(0.7),
      ].join(),
    );
    writeLines(
      join(folder, "transactions.csv"),
      "order_id,customer_id,amount,status,order_date,region",
      transactions,
      (at) =>
        [
          at + 1,
          random.between(1, employees) + (random.chance(0.85) ? 0 : employees),
          `${random.between(0, 899)}.${random.digits(2)}`,
          random.pick(["delivered", "delivered", "open", "returned"]),
          random.date(2025, 2025),
          random.pick(["Coast", "Hills", "Metro", "Plains"]),
        ].join(),
    );
  });
}

/** Joins the workload in `data`, with a contract, and writes `out.csv`. */
export function enrichPipeline(data: string): Pipeline {
  const columns = { order_id: "integer", customer_id: "integer", amount: "decimal", order_date: "date" } as const;
  const take = ["name", "department", "salary"];
  return {
    sources: {
      transactions: { file: join(data, "transactions.csv"), columns },
      employees: { file: join(data, "employees.csv") },
    },
    steps: {
      enriched: {
        join: {
          left: "transactions",
          right: "employees",
          key: { customer_id: "employee_id" },
          normalize: "digits",
          take,
        },
        contract: { unique: ["order_id"], required: ["customer_id"] },
      },
    },
    outputs: [{ from: "enriched", file: "out.csv" }],
  };
}
