"""The enrichment job in each peer: python enrich.py pandas|polars|duckdb FOLDER OUT.csv

Each reads both files with their types, turns EMP-001 into 1, left-joins, applies the contract and writes CSV.
"""

import sys
from pathlib import Path

ADDED = ["name", "department", "salary"]


def pandas_job(sales_file, staff_file, out):
    import pandas

    sales = pandas.read_csv(sales_file, parse_dates=["order_date"])
    staff = pandas.read_csv(staff_file)
    staff = staff[ADDED].assign(customer_id=staff["employee_id"].str[4:].astype("int64"))
    result = sales.merge(staff, how="left", on="customer_id")
    checks = [len(result) == len(sales), result["order_id"].is_unique, not result["customer_id"].hasnans]
    result.to_csv(out, index=False)
    return checks, result["name"].count()


def polars_job(sales_file, staff_file, out):
    import polars

    sales = polars.read_csv(sales_file, try_parse_dates=True)
    number = polars.col("employee_id").str.slice(4).cast(polars.Int64).alias("customer_id")
    staff = polars.read_csv(staff_file).select(number, *ADDED)
    result = sales.join(staff, how="left", on="customer_id", maintain_order="left")
    checks = [result.height == sales.height, result["order_id"].n_unique() == result.height, not result["customer_id"].has_nulls()]
    result.write_csv(out)
    return checks, result["name"].count()


def duckdb_job(sales_file, staff_file, out):
    """Its rows come out in no particular order, which saves it a sort."""
    import duckdb

    duckdb.execute("CREATE TABLE sales AS SELECT * FROM read_csv($1)", [sales_file])
    duckdb.execute(
        f"CREATE TABLE result AS SELECT sales.*, {', '.join(ADDED)} FROM sales"
        " LEFT JOIN read_csv($1) ON customer_id = CAST(substr(employee_id, 5) AS BIGINT)",
        [staff_file],
    )
    *checks, matched = duckdb.execute(
        "SELECT count(*) = (SELECT count(*) FROM sales), count(*) = count(DISTINCT order_id),"
        " count(*) = count(customer_id), count(name) FROM result"
    ).fetchone()
    duckdb.table("result").write_csv(out)
    return checks, matched


if __name__ == "__main__":
    job = {"pandas": pandas_job, "polars": polars_job, "duckdb": duckdb_job}[sys.argv[1]]
    folder = Path(sys.argv[2])
    checks, matched = job(str(folder / "transactions.csv"), str(folder / "employees.csv"), sys.argv[3])
    if not all(checks):
        sys.exit("the contract is broken")
    print(matched)
