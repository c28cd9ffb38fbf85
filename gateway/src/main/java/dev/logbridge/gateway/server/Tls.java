package dev.logbridge.gateway.server;

import dev.logbridge.gateway.StartupException;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;

/** Where the gateway's certificate and key are. */
public sealed interface Tls {
    /** Reads the files. */
    SslContext load();

    private static SslContext build(SslContextBuilder builder) throws IOException {
        return builder.protocols("TLSv1.3", "TLSv1.2").build();
    }

    /** @param certificate with its intermediates after it */
    record Pem(Path certificate, Path key) implements Tls {
        @Override
        public SslContext load() {
            try (InputStream chain = Files.newInputStream(certificate);
                    InputStream secret = Files.newInputStream(key)) {
                if (!Files.readString(key, StandardCharsets.ISO_8859_1).contains("-BEGIN PRIVATE KEY-")) {
                    throw new StartupException("The TLS key " + key + " is not an unencrypted PKCS #8 key in PEM."
                            + " Convert it: openssl pkcs8 -topk8 -nocrypt -in OLD.key -out NEW.key");
                }
                SslContext context = build(SslContextBuilder.forServer(chain, secret));
                if (!completesHandshake(context)) {
                    throw new StartupException(
                            "The TLS key " + key + " does not belong to the first certificate in " + certificate);
                }
                return context;
            } catch (IOException | IllegalArgumentException e) {
                throw new StartupException(
                        "Cannot read the TLS certificate " + certificate + " with the key " + key + ": " + e, e);
            }
        }
    }

    /** Nothing checks the pair as it is loaded, and a wrong key would fail every client with no word here. */
    private static boolean completesHandshake(SslContext server) throws SSLException {
        SslHandler greeting = SslContextBuilder.forClient()
                .trustManager(InsecureTrustManagerFactory.INSTANCE)
                .endpointIdentificationAlgorithm(null)
                .build()
                .newHandler(ByteBufAllocator.DEFAULT);
        var client = new EmbeddedChannel(greeting);
        var own = new EmbeddedChannel(server.newHandler(ByteBufAllocator.DEFAULT));
        try {
            while (pass(client, own) | pass(own, client)) {
                client.runPendingTasks();
            }
            return greeting.handshakeFuture().isSuccess();
        } catch (DecoderException _) {
            return false;
        } finally {
            client.close();
            own.close();
        }
    }

    private static boolean pass(EmbeddedChannel from, EmbeddedChannel to) {
        Object message = from.readOutbound();
        if (message != null) {
            to.writeInbound(message);
        }
        return message != null;
    }

    /** PKCS #12 or JKS. */
    record Keystore(Path file, String password) implements Tls {
        @Override
        public SslContext load() {
            try {
                KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
                for (String alias : Collections.list(store.aliases())) {
                    if (store.isKeyEntry(alias)) {
                        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                        keys.init(store, password.toCharArray());
                        return build(SslContextBuilder.forServer(keys));
                    }
                }
                throw new StartupException("The TLS keystore " + file + " holds no private key");
            } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
                throw new StartupException("Cannot read the TLS keystore " + file + ": " + e.getMessage(), e);
            }
        }

        @Override
        public String toString() {
            return "Keystore[" + file + "]";
        }
    }
}
