package dev.logbridge.gateway.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.gateway.StartupException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KafkaSectionTest {
    @Test
    void kafkasOwnPropertiesPassThroughAndStayOutOfLogs() {
        Config config = ConfigFile.parse("""
                kafka:
                  brokers: a:9092, b:9092
                  topics: [logs]
                  client:
                    ssl.key.password: "0123"
                    ssl.enabled.protocols: [TLSv1.2, TLSv1.3]
                    session.timeout.ms: 6000
                """);
        assertThat(config.kafka().brokers()).containsExactly("a:9092", "b:9092");
        assertThat(config.kafka().client())
                .isEqualTo(Map.of(
                        "ssl.key.password",
                        "0123",
                        "ssl.enabled.protocols",
                        "TLSv1.2,TLSv1.3",
                        "session.timeout.ms",
                        "6000"));
        assertThat(config.toString()).doesNotContain("0123");
        assertThat(ConfigFile.parse("").kafka()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topics: []                                              | at least one topic
            topics: [a, a]                                          | listed twice
            topics: a, dead_letters: a                              | dead-letter topic
            topics: [logs-*]                                        | not the name of a topic
            topics: {pattern: '('}                                  | kafka.topics.pattern
            topics: {index: a}                                      | either [name] or [pattern]
            topics: {name: a, indx: b}                              | unknown field [indx]
            topics: {name: a, index: 'b-{{c}'}                      | logs-{{service}}
            topics: {name: a, fallback_index: b}                    | needs an [index]
            topics: {name: a, capnp: {struct: B}}                   | [schema] is missing
            topics: a, client: {enable.auto.commit: true}           | sets this property itself
            topics: a, client: {securty.protocol: SSL}              | no such property
            topics: a, client: {ssl.key.password: 123}              | in quotes
            topics: a, client_file: absent.properties               | cannot read the file
            """)
    void aMistakeIsNamed(String settings, String message) {
        assertThatThrownBy(() -> ConfigFile.parse("kafka: {brokers: 'a:1', " + settings + "}"))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message);
    }
}
