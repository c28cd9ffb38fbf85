import java.nio.file.Path;
import org.codelibs.elasticsearch.runner.ElasticsearchClusterRunner;

/**
 * One Elasticsearch node on loopback, run from source with the jars that the pom beside it copies.
 *
 * <p>Arguments: the data folder, the HTTP port, then any number of {@code setting=value}.
 */
public final class ReferenceNode {
    public static void main(String[] arguments) throws InterruptedException {
        var runner = new ElasticsearchClusterRunner();
        runner.onBuild((_, settings) -> {
            settings.put("network.host", "127.0.0.1")
                    .put("http.port", arguments[1])
                    .put("transport.port", "0")
                    .put("discovery.type", "single-node")
                    .putList("node.roles", "master", "data", "ingest", "remote_cluster_client")
                    .put("cluster.routing.allocation.disk.threshold_enabled", false)
                    .put("cluster.max_shards_per_node", 10_000)
                    .put("indices.breaker.total.use_real_memory", false)
                    .put("script.max_compilations_rate", "use-context");
            for (String context : new String[] {
                "aggs", "aggs_init", "aggs_map", "aggs_combine", "aggs_reduce", "aggregation_selector",
                "bucket_aggregation", "field", "filter", "ingest", "moving-function", "number_sort",
                "processor_conditional", "score", "string_sort", "template", "terms_set", "update"
            }) {
                settings.put("script.context." + context + ".max_compilations_rate", "unlimited");
            }
            for (int i = 2; i < arguments.length; i++) {
                String[] setting = arguments[i].split("=", 2);
                settings.put(setting[0], setting[1]);
            }
        });
        runner.build(ElasticsearchClusterRunner.newConfigs()
                .basePath(Path.of(arguments[0]).toAbsolutePath().toString())
                .numOfNode(1)
                .disableESLogger()
                .clusterName("reference"));
        Thread.currentThread().join();
    }
}
