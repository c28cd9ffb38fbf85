import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch._types.ElasticsearchException;
import co.elastic.clients.elasticsearch._types.Refresh;
import co.elastic.clients.elasticsearch.core.BulkRequest;
import co.elastic.clients.elasticsearch.core.search.ResponseBody;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.rest_client.RestClientTransport;
import java.util.Map;
import org.apache.http.HttpHost;
import org.elasticsearch.client.RestClient;

/** For elasticsearch-java 8 and 9. Arguments: the gateway's URL, an index. */
public class JavaApi {
    public static void main(String[] args) throws Exception {
        String index = args[1];
        try (RestClient http = RestClient.builder(HttpHost.create(args[0])).build()) {
            var client = new ElasticsearchClient(new RestClientTransport(http, new JacksonJsonpMapper()));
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
                            .query(query -> query.range(range -> range.number(n -> n.field("n").gte(10.0))))
                            .aggregations("hosts", hosts -> hosts.terms(terms -> terms.field("host.keyword"))
                                    .aggregations("mean", mean -> mean.avg(avg -> avg.field("n")))),
                    Object.class);
            for (var host : found.aggregations().get("hosts").sterms().buckets().array()) {
                double mean = host.aggregations().get("mean").avg().value();
                System.out.println(host.key().stringValue() + " " + host.docCount() + " " + mean);
            }

            int scrolled = 0;
            ResponseBody<Object> page = client.search(s -> s.index(index).scroll(t -> t.time("1m")), Object.class);
            while (!page.hits().hits().isEmpty()) {
                scrolled += page.hits().hits().size();
                String id = page.scrollId();
                page = client.scroll(next -> next.scrollId(id).scroll(t -> t.time("1m")), Object.class);
            }
            System.out.println("scrolled " + scrolled);

            try {
                client.search(search -> search.index("absent"), Object.class);
            } catch (ElasticsearchException e) {
                System.out.println(e.status() + " " + e.error().type());
            }
        }
    }
}
