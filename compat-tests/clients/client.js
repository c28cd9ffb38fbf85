// For the JavaScript client. Arguments: the gateway's URL, an index.
const { Client } = require("@elastic/elasticsearch");

async function main(node, index) {
  const client = new Client({ node, sniffOnStart: true, compression: true });
  const operations = Array.from({ length: 25 }, (_, n) => [{ index: {} }, { n, host: n < 20 ? "web" : "db" }]).flat();
  console.log(`bulk errors ${(await client.bulk({ index, operations, refresh: "wait_for" })).errors}`);

  const found = await client.search({
    index,
    query: { range: { n: { gte: 10 } } },
    aggs: { hosts: { terms: { field: "host.keyword" }, aggs: { mean: { avg: { field: "n" } } } } },
  });
  for (const host of found.aggregations.hosts.buckets) {
    console.log(`${host.key} ${host.doc_count} ${host.mean.value.toFixed(1)}`);
  }

  let scrolled = 0;
  for await (const page of client.helpers.scrollSearch({ index })) {
    scrolled += page.documents.length;
  }
  console.log(`scrolled ${scrolled}`);

  await client.search({ index: "absent" }).catch((e) => console.log(`${e.statusCode} ${e.body.error.type}`));
  await client.close();
}

main(...process.argv.slice(2));
