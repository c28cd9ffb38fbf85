package dev.logbridge.gateway.server;

import dev.logbridge.gateway.http.RawResponse;
import io.netty.buffer.ByteBufInputStream;
import io.netty.handler.codec.http.FullHttpResponse;

/** A reply that is ready to be sent. */
sealed interface Rendered {
    int status();

    RawResponse raw();

    record Whole(FullHttpResponse message) implements Rendered {
        @Override
        public int status() {
            return message.status().code();
        }

        @Override
        public RawResponse raw() {
            return new RawResponse(status(), message.headers(), new ByteBufInputStream(message.content(), true));
        }
    }

    /** Its body is written as it is read. */
    record Streamed(RawResponse raw) implements Rendered {
        @Override
        public int status() {
            return raw.status();
        }
    }
}
