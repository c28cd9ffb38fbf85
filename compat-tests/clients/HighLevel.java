import java.util.Map;
import org.apache.http.HttpHost;
import org.elasticsearch.ElasticsearchStatusException;
import org.elasticsearch.action.bulk.BulkRequest;
import org.elasticsearch.action.index.IndexRequest;
import org.elasticsearch.action.search.SearchRequest;
import org.elasticsearch.action.search.SearchResponse;
import org.elasticsearch.action.search.SearchScrollRequest;
import org.elasticsearch.client.RequestOptions;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.RestHighLevelClient;
import org.elasticsearch.index.query.QueryBuilders;
import org.elasticsearch.search.aggregations.AggregationBuilders;
import org.elasticsearch.search.aggregations.bucket.terms.Terms;
import org.elasticsearch.search.aggregations.metrics.NumericMetricsAggregation;
import org.elasticsearch.search.builder.SearchSourceBuilder;

/** Uses only what the high-level REST clients 6.8 and 7 have in common. Arguments: the gateway's URL, an index. */
public class HighLevel {
    public static void main(String[] args) throws Exception {
        String index = args[1];
        RequestOptions options = RequestOptions.DEFAULT;
        try (var client = new RestHighLevelClient(RestClient.builder(HttpHost.create(args[0])))) {
            client.info(options);
            var bulk = new BulkRequest().setRefreshPolicy("wait_for");
            for (int n = 0; n < 25; n++) {
                bulk.add(new IndexRequest(index).type("_doc").source(Map.of("n", n, "host", n < 20 ? "web" : "db")));
            }
            System.out.println("bulk errors " + client.bulk(bulk, options).hasFailures());

            var source = new SearchSourceBuilder()
                    .query(QueryBuilders.boolQuery().filter(QueryBuilders.rangeQuery("n").gte(10)))
                    .aggregation(AggregationBuilders.terms("hosts")
                            .field("host.keyword")
                            .subAggregation(AggregationBuilders.avg("mean").field("n")));
            Terms hosts = client.search(new SearchRequest(index).source(source), options).getAggregations().get("hosts");
            for (Terms.Bucket host : hosts.getBuckets()) {
                NumericMetricsAggregation.SingleValue mean = host.getAggregations().get("mean");
                System.out.println(host.getKeyAsString() + " " + host.getDocCount() + " " + mean.value());
            }

            int scrolled = 0;
            SearchResponse page = client.search(new SearchRequest(index).scroll("1m"), options);
            while (page.getHits().getHits().length > 0) {
                scrolled += page.getHits().getHits().length;
                page = client.scroll(new SearchScrollRequest(page.getScrollId()).scroll("1m"), options);
            }
            System.out.println("scrolled " + scrolled);

            try {
                client.search(new SearchRequest("absent"), options);
            } catch (ElasticsearchStatusException e) {
                System.out.println(e.status().getStatus() + " " + e.getMessage().replaceAll(".*type=(\\w+).*", "$1"));
            }
        }
    }
}
