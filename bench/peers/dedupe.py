"""Clusters the people workload with Splink: python dedupe.py RECORDS.csv CLUSTERS.csv

Splink is given what an expert would give it: blocking rules, a comparison for each field, and the placeholders
already removed. It writes clusters only, where Onefold also writes golden records.
"""

import logging
import sys

import duckdb
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from splink import comparison_level_library as levels
from splink import comparison_library as comparisons

MERGE_AT = 0.88
PLACEHOLDERS = {"dob": "1900-01-01", "email": "unknown@example.com", "phone": "9995550100"}
ALONE = ["email", "phone", "address"]
IN_PAIRS = ["first_name", "last_name", "dob", "postcode"]

records_file, clusters_file = sys.argv[1:]
database = duckdb.connect()
cleaned = ", ".join(f"nullif({column}, '{value}') AS {column}" for column, value in PLACEHOLDERS.items())
database.execute(
    f"CREATE TABLE records AS SELECT * REPLACE (CAST(id AS INTEGER) AS id, {cleaned}) FROM read_csv($1, all_varchar = true)",
    [records_file],
)

rules = [block_on(column) for column in ALONE]
rules += [block_on(one, other) for at, one in enumerate(IN_PAIRS) for other in IN_PAIRS[at + 1 :]]
place = comparisons.CustomComparison(
    [
        levels.And(levels.NullLevel("postcode"), levels.NullLevel("address")),
        levels.JaroWinklerLevel("address", 0.92),
        levels.ExactMatchLevel("postcode"),
        levels.ElseLevel(),
    ],
    "place",
)
fields = [comparisons.NameComparison(column) for column in ("first_name", "last_name")]
fields += [
    comparisons.DateOfBirthComparison("dob", input_is_string=True),
    comparisons.EmailComparison("email"),
    comparisons.LevenshteinAtThresholds("phone", 1),
    place,
]
settings = SettingsCreator(
    "dedupe_only",
    comparisons=fields,
    blocking_rules_to_generate_predictions=rules,
    unique_id_column_name="id",
    retain_matching_columns=False,
)
linker = Linker("records", settings, DuckDBAPI(database))
logging.disable(logging.WARNING)

certain = [block_on("email"), block_on("first_name", "last_name", "dob")]
linker.training.estimate_probability_two_random_records_match(certain, recall=0.65)
linker.training.estimate_u_using_random_sampling(1_000_000, seed=1)
for rule in (block_on("first_name", "last_name"), block_on("email")):
    linker.training.estimate_parameters_using_expectation_maximisation(rule, estimate_without_term_frequencies=True)

likely = linker.inference.predict(threshold_match_probability=MERGE_AT)
found = linker.clustering.cluster_pairwise_predictions_at_threshold(likely, MERGE_AT)
database.table(found.physical_name).select("id AS key, cluster_id AS entity_id").write_csv(clusters_file)
