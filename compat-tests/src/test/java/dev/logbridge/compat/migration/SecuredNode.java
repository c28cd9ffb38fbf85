package dev.logbridge.compat.migration;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.access.Credentials;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Elasticsearch 8.17 with security on and a trial licence, which document-level and field-level security need. */
final class SecuredNode implements AutoCloseable {
    static final String PASSWORD = "a-test-password";

    private static final String VERSION = "8.17.0";

    private final Path folder = Files.createTempDirectory("logbridge-secured");
    private final Backend backend;
    private final Child process;

    /**
     * Users and roles go in files, because this build lacks the analyzers that the security index needs.
     *
     * @param javaHome a JDK from 17 to 23
     * @param roles each gets a user of its name
     */
    SecuredNode(String javaHome, Map<String, String> roles) throws IOException {
        Files.writeString(folder.resolve("roles.yml"), yaml(roles));
        Files.write(
                folder.resolve("users_roles"),
                roles.keySet().stream().map(name -> name + ":" + name).toList());
        int port = Server.freePort();
        String script = """
                set -e
                cd "$1"
                mvn -q -B dependency:copy -DoutputDirectory=. \\
                  -Dartifact=org.elasticsearch.distribution.integ-test-zip:elasticsearch:$2:zip
                unzip -q elasticsearch-$2.zip
                cd elasticsearch-$2
                export ES_JAVA_HOME=$3 ES_JAVA_OPTS='-Xms512m -Xmx512m -XX:TieredStopAtLevel=1'
                bin/elasticsearch-users useradd admin -p "$4" -r superuser
                hash=$(cut -d: -f2 config/users)
                sed "s|:.*|:$hash|" ../users_roles >>config/users
                cat ../users_roles >>config/users_roles
                cp ../roles.yml config
                as=()
                if ((EUID == 0)); then
                  chown -R nobody ..
                  as=(setpriv --reuid=nobody --regid=65534 --clear-groups)
                fi
                exec "${as[@]}" bin/elasticsearch -E network.host=127.0.0.1 -E http.port=$5 -E transport.port=0 \\
                  -E discovery.type=single-node -E cluster.routing.allocation.disk.threshold_enabled=false \\
                  -E xpack.security.enabled=true -E xpack.security.autoconfiguration.enabled=false \\
                  -E resource.reload.interval.high=500ms -E xpack.license.self_generated.type=trial
                """;
        process = new Child(
                List.of(
                        "bash",
                        "-c",
                        script,
                        "-",
                        folder.toString(),
                        VERSION,
                        javaHome,
                        PASSWORD,
                        String.valueOf(port)),
                Stand.folder().resolve("elasticsearch.log"));
        backend = new Backend(URI.create("http://127.0.0.1:" + port));
        process.awaitOutput("- valid");
    }

    private static String yaml(Map<String, String> roles) {
        return roles.entrySet().stream()
                .map(role -> role.getKey() + ":\n  " + role.getValue().replace('\'', '"') + "\n")
                .collect(Collectors.joining());
    }

    void setRoles(Map<String, String> roles) throws IOException {
        Files.writeString(folder.resolve("elasticsearch-" + VERSION + "/config/roles.yml"), yaml(roles));
    }

    static Map<String, String> as(String user) {
        return Map.of("Authorization", new Credentials(Credentials.Scheme.BASIC, user, PASSWORD).header());
    }

    Backend backend() {
        return backend;
    }

    @Override
    public void close() throws IOException {
        process.close();
        Project.deleteTree(folder);
    }
}
