package dev.logbridge.platform.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    @ParameterizedTest
    @CsvSource({
        "logstash-2027.01.02, logstash",
        "filebeat-7.10.2-2027.01.02-000001, filebeat-7.10.2",
        "app_20270102, app",
        "audit-2027-01, audit",
        "logs-000042, logs",
        "tenant-1984, tenant-1984",
        ".kibana_1, .kibana_1"
    })
    void namesThatDifferByADateOrRolloverShareAFamily(String name, String family) {
        assertThat(Catalog.family(name)).isEqualTo(family);
    }
}
