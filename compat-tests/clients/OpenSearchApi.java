import org.opensearch.client.opensearch.OpenSearchClient;
import org.opensearch.client.opensearch._types.OpenSearchException;
import org.opensearch.client.opensearch._types.Refresh;
import org.opensearch.client.opensearch.core.BulkRequest;
import org.opensearch.client.opensearch.core.search.SearchResult;
import org.opensearch.client.json.JsonData;
import org.opensearch.client.json.jackson.JacksonJsonpMapper;
import org.opensearch.client.transport.rest_client.RestClientTransport;
import java.util.Map;
import org.apache.http.HttpHost;
import org.opensearch.client.RestClient;

/** For opensearch-java. Arguments: the gateway's URL, an index. */
public class OpenSearchApi {
    public static void main(String[] args) throws Exception {
        String index = args[1];
        try (RestClient http = RestClient.builder(HttpHost.create(args[0])).build()) {
            var client = new OpenSearchClient(new RestClientTransport(http, new JacksonJsonpMapper()));
            client.info();
            client.cluster().health();
            var bulk = new BulkRequest.Builder().index(index).refresh(Refresh.WaitFor);
            for (int n = 0; n < 25; n++) {
                var log = Map.of("n", n, "host", n < 20 ? "web" : "db");
                bulk.operations(operation -> operation.index(write -> write.document(log)));
            }
            System.out.println("bulk errors " + client.bulk(bulk.build()).errors());

            var found = client.search(
                    search -> search.index(index)
                            .query(query -> query.range(range -> range.field("n").gte(JsonData.of(10))))
                            .aggregations("hosts", hosts -> hosts.terms(terms -> terms.field("host.keyword"))
                                    .aggregations("mean", mean -> mean.avg(avg -> avg.field("n")))),
                    Object.class);
            for (var host : found.aggregations().get("hosts").sterms().buckets().array()) {
                double mean = host.aggregations().get("mean").avg().value();
                System.out.println(host.key() + " " + host.docCount() + " " + mean);
            }

            int scrolled = 0;
            SearchResult<Object> page = client.search(s -> s.index(index).scroll(t -> t.time("1m")), Object.class);
            while (!page.hits().hits().isEmpty()) {
                scrolled += page.hits().hits().size();
                String id = page.scrollId();
                page = client.scroll(next -> next.scrollId(id).scroll(t -> t.time("1m")), Object.class);
            }
            System.out.println("scrolled " + scrolled);

            try {
                client.search(search -> search.index("absent"), Object.class);
            } catch (OpenSearchException e) {
                System.out.println(e.status() + " " + e.error().type());
            }
        }
    }
}
