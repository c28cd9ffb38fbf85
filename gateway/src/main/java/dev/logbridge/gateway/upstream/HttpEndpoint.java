package dev.logbridge.gateway.upstream;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * A server over HTTP. The client blocks on the request's own virtual thread, which saves the hand-overs of an
 * asynchronous one, and sends paths and headers as they came. It never repeats a request.
 */
public final class HttpEndpoint implements Endpoint, AutoCloseable {
    /** The type of a failure after which the server has surely done nothing. */
    public static final String UNREACHABLE = "upstream_unreachable_exception";

    private static final Set<String> HOP_BY_HOP = Set.of(
            "connection",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "trailer",
            "transfer-encoding",
            "upgrade");
    private static final Set<String> SET_BY_CLIENT = Set.of("host", "content-length", "expect");
    private static final int CONNECTIONS = 4096;

    private final HttpHost host;
    private final String basePath;
    private final CloseableHttpClient client;

    public HttpEndpoint(UpstreamSettings settings) {
        host = HttpHost.create(settings.url());
        basePath = settings.url().getRawPath();
        var pool = PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnPerRoute(CONNECTIONS)
                .setMaxConnTotal(CONNECTIONS)
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(Timeout.ofSeconds(5))
                        .setSocketTimeout(Timeout.of(settings.timeout()))
                        .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                        .build());
        if (settings.authority() != null) {
            pool.setTlsSocketStrategy(new DefaultClientTlsStrategy(settings.authority()));
        }
        client = HttpClients.custom()
                .setConnectionManager(pool.build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .disableAuthCaching()
                .disableAutomaticRetries()
                .disableConnectionState()
                .disableContentCompression()
                .disableCookieManagement()
                .disableDefaultUserAgent()
                .disableRedirectHandling()
                .build();
    }

    @Override
    public RawResponse stream(RawRequest request) {
        var sent = new BasicClassicHttpRequest(request.method(), host, "/");
        sent.setPath(basePath + ascii(request.uri()));
        for (Map.Entry<String, String> header : request.headers()) {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            if (!HOP_BY_HOP.contains(name) && !SET_BY_CLIENT.contains(name)) {
                sent.addHeader(header.getKey(), header.getValue());
            }
        }
        if (request.body().length > 0) {
            sent.setEntity(new ByteArrayEntity(request.body(), null));
        }
        try {
            CloseableHttpResponse reply = CloseableHttpResponse.adapt(client.executeOpen(host, sent, null));
            HttpHeaders headers = new DefaultHttpHeaders();
            for (Header header : reply.getHeaders()) {
                if (!HOP_BY_HOP.contains(header.getName().toLowerCase(Locale.ROOT))) {
                    headers.add(header.getName(), header.getValue());
                }
            }
            return new RawResponse(reply.getCode(), headers, body(reply));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static InputStream body(CloseableHttpResponse reply) throws IOException {
        HttpEntity entity = reply.getEntity();
        return new FilterInputStream(entity == null ? InputStream.nullInputStream() : entity.getContent()) {
            /** A body that was read to its end has given its connection back already. Any other is not drained. */
            @Override
            public void close() {
                reply.close(CloseMode.IMMEDIATE);
            }
        };
    }

    /** Escapes the bytes that a request line cannot hold. Doubled slashes at the start would read as a host. */
    private static String ascii(String uri) {
        var escaped = new StringBuilder(uri.length());
        for (int i = 0; i < uri.length(); i++) {
            char unit = uri.charAt(i);
            if (unit <= ' ' || unit > '~') {
                escaped.append('%').append(HexFormat.of().toHexDigits((byte) unit));
            } else if (unit != '/' || escaped.length() != 1) {
                escaped.append(unit);
            }
        }
        return escaped.toString();
    }

    static RequestException failure(IOException failure) {
        return switch (failure) {
            case ConnectException _,
                    ConnectTimeoutException _,
                    UnknownHostException _,
                    NoRouteToHostException _,
                    SSLHandshakeException _ ->
                new RequestException(502, UNREACHABLE, "cannot reach the server: " + failure.getMessage());
            case SocketTimeoutException _ ->
                new RequestException(504, "upstream_timeout_exception", "the server did not answer in time");
            default ->
                new RequestException(502, "upstream_failed_exception", "the reply broke off: " + failure.getMessage());
        };
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }
}
