"""impyla_fetch.py PORT QUERY reads every row through impyla, and prints how many rows and values it saw."""

import sys

from impala.dbapi import connect

connection = connect(host="127.0.0.1", port=int(sys.argv[1]), auth_mechanism="PLAIN", user="a", password="a")
cursor = connection.cursor()
cursor.arraysize = 10_000
cursor.execute(sys.argv[2], configuration={"hive.fetch.task.caching": "false"})
rows = values = 0
while batch := cursor.fetchmany():
    rows += len(batch)
    values += sum(len(row) - row.count(None) for row in batch)
print(rows, values)
