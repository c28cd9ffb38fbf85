package dev.logbridge.gateway.server;

import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;

/** Carries a request to the {@link dev.logbridge.gateway.http.Front}, and streams its reply at the client's pace. */
final class Relay {
    private static final int CHUNK = 64 << 10;
    private static final int STALL_SECONDS = 60;

    private Relay() {}

    static RawRequest request(Exchange exchange) {
        HttpHeaders headers = exchange.head().headers();
        byte[] body = exchange.body().decode(headers.get(HttpHeaderNames.CONTENT_ENCODING, ""));
        headers.remove(HttpHeaderNames.CONTENT_ENCODING);
        return new RawRequest(exchange.head().method().name(), exchange.head().uri(), headers, body);
    }

    /** A body that breaks off throws, and the caller closes the connection, so that the client sees the break too. */
    static ChannelFuture send(ChannelHandlerContext context, Exchange exchange, RawResponse reply) throws IOException {
        var head = new DefaultHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()), reply.headers());
        HttpVersion version = exchange.head().protocolVersion();
        HttpUtil.setKeepAlive(head.headers(), version, exchange.keepAlive());
        try (InputStream body = reply.body()) {
            if (!HttpUtil.isContentLengthSet(head) && version.equals(HttpVersion.HTTP_1_0)) {
                byte[] whole = body.readAllBytes();
                HttpUtil.setContentLength(head, whole.length);
                context.write(head);
                return context.writeAndFlush(new DefaultLastHttpContent(Unpooled.wrappedBuffer(whole)));
            }
            HttpUtil.setTransferEncodingChunked(head, !HttpUtil.isContentLengthSet(head));
            context.write(head);
            while (true) {
                byte[] chunk = body.readNBytes(CHUNK);
                if (chunk.length < CHUNK) {
                    return context.writeAndFlush(new DefaultLastHttpContent(Unpooled.wrappedBuffer(chunk)));
                }
                ChannelFuture written = context.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(chunk)));
                if (!written.awaitUninterruptibly(STALL_SECONDS, TimeUnit.SECONDS) || !written.isSuccess()) {
                    throw new IOException("the client stopped reading");
                }
            }
        }
    }
}
