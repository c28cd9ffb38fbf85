package dev.logbridge.gateway.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.gateway.Gateway;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.platform.Optimisation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "es_version: 7.10\nstore:\n  optimisations:\n    rollups: false\n",
                "\uFEFFes_version: 7.10\r\n\r\nstore:\r\n  optimisations:\r\n    rollups: false",
                "---\n# comment\nes_version: '7.10.0'\nstore.optimisations.rollups: false\nclickhouse:\n"
            })
    void readsTheSameHoweverItWasSaved(String yaml) {
        Config config = ConfigFile.parse(yaml);
        assertThat(config.dialect().number()).isEqualTo("7.10.0");
        assertThat(config.store().optimisations())
                .contains(Optimisation.INDEXES)
                .doesNotContain(Optimisation.ROLLUPS);
    }

    @Test
    void optionsWinOverTheFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("c.yml"), "port: 1\nclickhouse:\n  user: me");
        Config config = ConfigFile.read(file, Map.of("port", "2", "clickhouse.url", "http://localhost:8123"));
        assertThat(config.port()).isEqualTo(2);
        assertThat(config.clickHouse().user()).isEqualTo("me");
        assertThat(ConfigFile.parse("# nothing yet\n").port()).isEqualTo(9200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port:\u00A09200                      | line 1 has a no-break space
            prot: 1                             | unknown field [prot]
            port: 70000                         | from 0 to 65535
            port=9200                           | key: value
            es_version: 5.6                     | from 6.8 to 9
            clickhouse.password: 0123           | quotes
            clickhouse.password: "secret        | near line 1
            clickhouse.url: http://u:secret@h   | not in the URL
            """)
    void namesTheMistakeButNoSecret(String yaml, String message) {
        assertThatThrownBy(() -> ConfigFile.parse(yaml))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void listeningBeyondLoopbackNeedsConsent(@TempDir Path data) {
        assertThatThrownBy(() -> Gateway.start(ConfigFile.parse("host: 0.0.0.0\nport: 0\ndata: " + data)))
                .hasMessageContaining("--allow-anonymous");
    }
}
