package dev.logbridge.gateway.server;

import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import io.netty.buffer.ByteBuf;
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
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Carries a request to the {@link dev.logbridge.gateway.http.Front}, and streams replies at the client's pace. */
final class Relay {
    private static final String FORWARDED_FOR = "X-Forwarded-For";
    private static final int CHUNK = 64 << 10;
    private static final int STALL_SECONDS = 60;

    private Relay() {}

    static RawRequest request(ChannelHandlerContext context, Exchange exchange) {
        HttpHeaders headers = exchange.head().headers();
        if (context.channel().remoteAddress() instanceof InetSocketAddress client) {
            String earlier = headers.get(FORWARDED_FOR);
            headers.set(FORWARDED_FOR, (earlier == null ? "" : earlier + ", ") + client.getHostString());
        }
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
            long left = HttpUtil.getContentLength(head, Long.MAX_VALUE);
            byte[] buffer = new byte[Math.clamp(left, 1, CHUNK)];
            while (true) {
                int count = body.read(buffer);
                ByteBuf chunk = Unpooled.wrappedBuffer(buffer, 0, Math.max(count, 0));
                left -= chunk.readableBytes();
                // Reading on to the end gives the upstream's connection back for the next request.
                if (count < 0 || (left == 0 && body.read() < 0)) {
                    return context.writeAndFlush(new DefaultLastHttpContent(chunk));
                }
                ChannelFuture written = context.writeAndFlush(new DefaultHttpContent(chunk));
                if (!written.awaitUninterruptibly(STALL_SECONDS, TimeUnit.SECONDS) || !written.isSuccess()) {
                    throw new IOException("the client stopped reading");
                }
            }
        }
    }
}
