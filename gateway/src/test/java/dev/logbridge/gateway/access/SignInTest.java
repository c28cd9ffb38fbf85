package dev.logbridge.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.gateway.Gateway;
import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.server.Tls;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credentials, TLS and connections, over real sockets. */
class SignInTest {
    private static final String PASSWORD = "pä:ss wörd";
    private static final String ALICE = new Credentials(Credentials.Scheme.BASIC, "alice", PASSWORD).header();
    private static final int CONNECTIONS = 4;

    private static Path folder;
    private static TestGateway gateway;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        makeCertificate("own");
        gateway = new TestGateway(folder, """
                tls: {certificate: %1$s/own.crt, key: %1$s/own.key}
                http.max_connections: %2$d
                access.users:
                  - {name: alice, password_hash: "%3$s", admin: "*"}
                  - {name: bob, password_hash: "%3$s", admin: "*"}
                """.formatted(folder, CONNECTIONS, Secrets.hashPassword(PASSWORD)));
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    private static void makeCertificate(String name) throws Exception {
        Path store = folder.resolve(name + ".p12");
        var command = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -alias a -dname CN=test -storepass opensesame".split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "opensesame".toCharArray());
        writePem(name + ".crt", "CERTIFICATE", keys.getCertificate("a").getEncoded());
        writePem(
                name + ".key",
                "PRIVATE KEY",
                keys.getKey("a", "opensesame".toCharArray()).getEncoded());
    }

    private static void writePem(String file, String label, byte[] content) throws IOException {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
    }

    @Test
    void onlyTheRightPasswordGetsInAlsoOnceItIsRemembered() throws IOException {
        for (int round = 0; round < 2; round++) {
            for (String wrong : List.of(
                    new Credentials(Credentials.Scheme.BASIC, "alice", PASSWORD + "x").header(),
                    new Credentials(Credentials.Scheme.BASIC, "alice", "").header(),
                    new Credentials(Credentials.Scheme.BASIC, "mallory", PASSWORD).header(),
                    new Credentials(Credentials.Scheme.API_KEY, "alice", PASSWORD).header(),
                    "Basic !!!",
                    "Bearer abc")) {
                assertThat(get("/", wrong))
                        .contains(" 401 ", "WWW-Authenticate: Basic")
                        .doesNotContain("mallory", "wörd");
            }
            assertThat(get("/", ALICE)).contains(" 200 ");
        }
        assertThat(get("/no/such/route/at/all", "Basic")).contains(" 401 ");
        assertThat(get("/_logbridge/ready", "Basic")).contains(" 200 ");
    }

    @Test
    void aLargeBodyIsNotTakenFromAStranger() throws IOException {
        String head = "POST /big/_doc HTTP/1.1\r\nContent-Type: application/json\r\nConnection: close\r\n";
        assertThat(exchange(head + "Expect: 100-continue\r\nContent-Length: 100000000\r\n\r\n"))
                .startsWith("HTTP/1.1 401 ");
        String body = "{\"a\":\"" + "x ".repeat(500_000) + "\"}";
        String rest = "Content-Length: " + body.length() + "\r\n\r\n" + body;
        assertThat(exchange(head + rest)).contains(" 401 ");
        String firstVisit = new Credentials(Credentials.Scheme.BASIC, "bob", PASSWORD).header();
        assertThat(exchange(head + "Authorization: " + firstVisit + "\r\n" + rest))
                .contains(" 201 ");
    }

    @Test
    void idleConnectionsMakeWayAndBusyOnesAreCounted() throws Exception {
        assertThat(get("/", ALICE)).contains(" 200 ");
        var held = new ArrayList<Socket>();
        try {
            for (int i = 0; i < CONNECTIONS; i++) {
                held.add(connect());
                held.getLast().getOutputStream().write('G');
            }
            assertThat(get("/", ALICE)).contains(" 200 ");
            assertThat(held.getFirst().getInputStream().read()).isEqualTo(-1);
            for (int i = 0; i < CONNECTIONS; i++) {
                held.add(connect());
                held.getLast()
                        .getOutputStream()
                        .write(bytes("POST /_bulk HTTP/1.1\r\nAuthorization: " + ALICE
                                + "\r\nExpect: 100-continue\r\nContent-Length: 100000\r\n\r\n"));
                assertThat(held.getLast().getInputStream().readNBytes(12))
                        .asString()
                        .endsWith("100");
            }
            assertThat(get("/", ALICE)).contains(" 429 ", "Retry-After: 1");
        } finally {
            for (Socket socket : held) {
                socket.close();
            }
        }
        Gauge open = gateway.services()
                .metrics()
                .registry()
                .get("logbridge.http.connections")
                .gauge();
        TestGateway.await("the connections are closed", () -> open.value() == 0);
    }

    @Test
    void plainHttpGetsNoAnswer() throws IOException {
        try (var socket = new Socket(gateway.url().getHost(), gateway.url().getPort())) {
            socket.getOutputStream().write(bytes("GET / HTTP/1.1\r\nAuthorization: " + ALICE + "\r\n\r\n"));
            assertThat(socket.getInputStream().readAllBytes()).asString().doesNotContain("HTTP");
        }
    }

    @Test
    void keysThatCannotServeAreNamedAtTheStart() throws Exception {
        Path store = folder.resolve("own.p12");
        assertThat(new Tls.Keystore(store, "opensesame").load().isServer()).isTrue();
        assertThatThrownBy(() -> new Tls.Keystore(store, "hunter2").load())
                .hasMessageContaining("password")
                .hasMessageNotContaining("hunter2");
        writePem("old.key", "RSA PRIVATE KEY", new byte[8]);
        assertThatThrownBy(() -> new Tls.Pem(folder.resolve("own.crt"), folder.resolve("old.key")).load())
                .hasMessageContaining("openssl pkcs8");
        writePem(
                "other.key",
                "PRIVATE KEY",
                KeyPairGenerator.getInstance("EC")
                        .generateKeyPair()
                        .getPrivate()
                        .getEncoded());
        assertThatThrownBy(() -> new Tls.Pem(folder.resolve("own.crt"), folder.resolve("other.key")).load())
                .hasMessageContaining("does not belong");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            access.users: [{name: a, password_hash: hunter2}]                   | hash-password
            access.users: [{name: a, password: hunter2}]                        | password_hash
            access.users: [hunter2]                                             | users
            access.api_keys: [{name: a, key_hash: hunter2}]                     | api-key
            access.users: []                                                    | no user or key
            access.api_keys: [{name: a, key_hash: HASH}, {name: a, key_hash: HASH}] | two users or keys
            access.api_keys: [{name: _system, key_hash: HASH}]                  | start with _
            access.api_keys: [{name: a, key_hash: HASH, read: 'a*, b*'}]        | can match no index
            access.api_keys: [{name: a, key_hash: HASH, read: ['*', '-b*']}]    | can match no index
            access.api_keys: [{name: a, key_hash: HASH, raed: '*'}]             | raed
            tls.password: hunter2                                               | keystore
            """)
    void mistakesInTheFileAreNamedWithoutTheSecret(String yaml, String message) {
        assertThatThrownBy(() -> ConfigFile.parse(yaml.replace("HASH", '"' + Secrets.hashKey("k") + '"')))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void passwordsAreNotTakenInTheClearBeyondLoopback() {
        String yaml = "host: 0.0.0.0\naccess.api_keys: [{name: a, key_hash: '" + Secrets.hashKey("k") + "'}]";
        assertThatThrownBy(() -> Gateway.start(ConfigFile.parse(yaml))).hasMessageContaining("without TLS");
    }

    @Test
    void commandsTakeCredentialsFromTheEnvironment() {
        var key = new Credentials(Credentials.Scheme.API_KEY, "a", "b");
        assertThat(Credentials.fromEnvironment(Map.of("LOGBRIDGE_API_KEY", key.encoded())))
                .hasValue(key);
        assertThat(Credentials.fromEnvironment(Map.of("LOGBRIDGE_USER", "alice", "LOGBRIDGE_PASSWORD", PASSWORD))
                        .map(Credentials::header))
                .hasValue(ALICE);
    }

    private static String get(String path, String authorization) throws IOException {
        return exchange(
                "GET " + path + " HTTP/1.1\r\nConnection: close\r\nAuthorization: " + authorization + "\r\n\r\n");
    }

    private static String exchange(String request) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(bytes(request));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static Socket connect() throws IOException {
        Socket socket = Trust.only(folder.resolve("own.crt"))
                .getSocketFactory()
                .createSocket(gateway.url().getHost(), gateway.url().getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
