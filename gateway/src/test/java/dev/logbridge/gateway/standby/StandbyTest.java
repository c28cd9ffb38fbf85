package dev.logbridge.gateway.standby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.gateway.FakeUpstream;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.server.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A standby with no owner, so that each answer is its own. */
class StandbyTest {
    private static final String KEY = Secrets.newKey();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeBodyIsOnlyAskedOfThoseWhoHaveSignedIn(boolean hasUpstream) throws IOException {
        try (var upstream = new FakeUpstream(Map.of())) {
            Config config = ConfigFile.parse(
                    hasUpstream
                            ? upstream.settings()
                            : "access: {api_keys: [{name: root, admin: '*', key_hash: '%s'}]}"
                                    .formatted(Secrets.hashKey(KEY)));
            var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            try (var forwarder = new Forwarder(null);
                    var standby = new Standby(config, forwarder);
                    var server = new HttpServer(address, standby::dispatcher, config.http())) {
                String key = new Credentials(Credentials.Scheme.API_KEY, "root", KEY).header();
                assertThat(offerBody(server, "Authorization: " + key + "\r\n")).isEqualTo("HTTP/1.1 100");
                assertThat(offerBody(server, "")).isEqualTo("HTTP/1.1 401");
            }
        }
    }

    private static String offerBody(HttpServer server, String header) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.setSoTimeout(60_000);
            String head =
                    "POST /_bulk HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 100000\r\n" + header + "\r\n";
            socket.getOutputStream().write(head.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8);
        }
    }
}
