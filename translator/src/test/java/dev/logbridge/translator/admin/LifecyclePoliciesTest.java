package dev.logbridge.translator.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Checks what the platform is told. A case file checks that the logs then go. */
class LifecyclePoliciesTest {
    private static final String MANAGED = "{\"index.lifecycle.name\": \"keep\"}";

    private final Map<String, Duration> retentions = new HashMap<>();
    private final Platform platform = recordingPlatform();
    private final IndexAdministration admin =
            IndexAdministration.create(platform, new IndexCatalog(platform, Clock.systemUTC()), Clock.systemUTC());

    @Test
    void retentionFollowsThePolicyAndTheSetting() {
        admin.creator().create("before", TreeReply.parse("{\"settings\": " + MANAGED + "}"));
        admin.creator().writeIndex("unmanaged");
        assertThat(retentions).isEmpty();

        putPolicy("30d", "\"delete\": {}");
        admin.templates()
                .put(
                        Templates.Kind.LEGACY,
                        "t",
                        TreeReply.parse("{\"index_patterns\": \"a*\", \"settings\": " + MANAGED + "}"),
                        false);
        admin.creator().writeIndex("after");
        assertThat(retentions).containsOnly(entry("before", Duration.ofDays(30)), entry("after", Duration.ofDays(30)));

        admin.indices().removePolicy("before,after");
        admin.indices().updateSettings("unmanaged", IndexOptions.MANAGE, TreeReply.parse(MANAGED), false);
        putPolicy("12h", "\"delete\": {}");
        assertThat(retentions).containsOnly(entry("unmanaged", Duration.ofHours(12)));

        putPolicy("12h", "");
        assertThat(retentions).isEmpty();
    }

    @Test
    void refusesToDeleteLogsAsTheyArrive() {
        assertThatThrownBy(() -> putPolicy("0ms", "\"delete\": {}")).hasMessageContaining("min_age");
    }

    private void putPolicy(String age, String actions) {
        admin.policies()
                .put(
                        "keep",
                        TreeReply.parse(
                                "{\"policy\": {\"phases\": {\"delete\": {\"min_age\": \"%s\", \"actions\": {%s}}}}}"
                                        .formatted(age, actions)));
    }

    private Platform recordingPlatform() {
        var metadata = new MemoryMetadata();
        var ids = new AtomicInteger();
        return (Platform) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Platform.class},
                (_, method, arguments) -> switch (method.getName()) {
                    case "metadata" -> metadata;
                    case "namespaces" -> List.of();
                    case "namespace" -> Optional.empty();
                    case "createNamespace" -> new Namespace(ids.incrementAndGet(), (String) arguments[0]);
                    case "setRetention" ->
                        retentions.compute(((Namespace) arguments[0]).name(), (_, _) -> (Duration) arguments[1]);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }

    private static final class MemoryMetadata implements Metadata {
        private final Map<String, SortedMap<String, String>> kinds = new HashMap<>();

        @Override
        public Optional<String> get(String kind, String key) {
            return Optional.ofNullable(list(kind).get(key));
        }

        @Override
        public SortedMap<String, String> list(String kind) {
            return kinds.computeIfAbsent(kind, _ -> new TreeMap<>());
        }

        @Override
        public void apply(List<Change> changes) {
            changes.forEach(change -> list(change.kind()).compute(change.key(), (_, _) -> change.value()));
        }
    }
}
