# For the Python client, 7 to 9. Arguments: the gateway's URL, an index.
import sys

from elasticsearch import Elasticsearch, NotFoundError, helpers

url, index = sys.argv[1:]
client = Elasticsearch(url, sniff_on_start=True, http_compress=True)
client.info()
logs = ({"_index": index, "n": n, "host": "web" if n < 20 else "db"} for n in range(25))
_, errors = helpers.bulk(client, logs, refresh="wait_for")
print("bulk errors", str(bool(errors)).lower())

found = client.search(
    index=index,
    query={"range": {"n": {"gte": 10}}},
    aggs={"hosts": {"terms": {"field": "host.keyword"}, "aggs": {"mean": {"avg": {"field": "n"}}}}},
    typed_keys=True,
)
for host in found["aggregations"]["sterms#hosts"]["buckets"]:
    print(host["key"], host["doc_count"], host["avg#mean"]["value"])

print("scrolled", sum(1 for _ in helpers.scan(client, index=index, size=10)))

try:
    client.search(index="absent")
except NotFoundError as e:
    print(e.status_code, e.info["error"]["type"])
