package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Front;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.translator.Failures;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client connection. Its requests are handled one at a time, so replies keep their order, and reading pauses while
 * a complete request waits its turn. All of its state belongs to the event loop.
 */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /** A client that has gone looks the same as one that has only closed its sending half, as netcat does. */
    private static final int HALF_CLOSE_GRACE_SECONDS = 1;

    private final Shared shared;
    private final Deque<Exchange> waiting = new ArrayDeque<>();
    private @Nullable Exchange arriving;
    /** The request whose credentials are being checked before more of its body is read. */
    private @Nullable Exchange screened;
    /** Of the request being answered, until its reply has been written. */
    private @Nullable Errand errand;

    private boolean inputEnded;
    private int stalls;

    Connection(Shared shared) {
        this.shared = shared;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpRequest head) {
            arriving = new Exchange(head, new Body(shared.budget()), HttpUtil.isKeepAlive(head), null);
        }
        Exchange current = arriving;
        if (current == null) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            arriving = current.rejected(malformed(message.decoderResult().cause()), false);
            submit(context);
            return;
        }
        if (message instanceof HttpRequest) {
            begin(context, current);
        }
        if (message instanceof HttpContent content && current.rejection() == null) {
            try {
                current.body().append(content.content());
            } catch (RequestException | OutOfMemoryError e) {
                refuse(context, current, e, false);
            }
        }
        if (message instanceof LastHttpContent) {
            submit(context);
        }
    }

    /** The decoder's message may quote a header, and so a password. */
    private static RequestException malformed(Throwable cause) {
        return RequestException.illegalArgument(
                cause instanceof TooLongFrameException ? "malformed HTTP: " + cause.getMessage() : "malformed HTTP");
    }

    private void begin(ChannelHandlerContext context, Exchange exchange) {
        boolean large = HttpUtil.isTransferEncodingChunked(exchange.head())
                || HttpUtil.getContentLength(exchange.head(), 0L) > BodyBudget.ALWAYS_ALLOWED;
        if (!large || shared.dispatcher().get().screen().acceptsBodyAtOnce(exchange.headers())) {
            awaitBody(context, exchange, large);
            return;
        }
        screened = exchange;
        context.channel().config().setAutoRead(false);
        Map<String, String> headers = exchange.headers();
        CompletableFuture.runAsync(() -> shared.dispatcher().get().screen().authenticate(headers), shared.workers())
                .whenCompleteAsync((_, failure) -> afterScreening(context, exchange, failure), context.executor());
    }

    private void afterScreening(ChannelHandlerContext context, Exchange exchange, @Nullable Throwable failure) {
        if (arriving == exchange && failure == null) {
            awaitBody(context, exchange, true);
        } else if (arriving == exchange && failure != null) {
            refuse(context, exchange, failure, HttpUtil.is100ContinueExpected(exchange.head()));
        }
        if (screened == exchange) {
            screened = null;
            advance(context);
        }
    }

    private void awaitBody(ChannelHandlerContext context, Exchange exchange, boolean large) {
        boolean awaitsConsent = HttpUtil.is100ContinueExpected(exchange.head());
        try {
            exchange.body().expect(HttpUtil.getContentLength(exchange.head(), 0L));
        } catch (RequestException | OutOfMemoryError e) {
            refuse(context, exchange, e, awaitsConsent);
            return;
        }
        if (large) {
            shared.connections().startWork(context.channel());
        }
        if (awaitsConsent && errand == null) {
            context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    /** The rest of the body is read and dropped, so that the client gets to see the answer. */
    private void refuse(ChannelHandlerContext context, Exchange exchange, Throwable reason, boolean awaitsConsent) {
        arriving = exchange.rejected(Failures.of(reason), exchange.keepAlive() && !awaitsConsent);
        if (exchange.keepAlive() || awaitsConsent) {
            submit(context);
        }
    }

    private void submit(ChannelHandlerContext context) {
        if (arriving != null) {
            waiting.add(arriving);
            arriving = null;
            advance(context);
        }
    }

    private void advance(ChannelHandlerContext context) {
        if (errand == null && !waiting.isEmpty()) {
            start(context, waiting.remove());
        } else if (errand == null && inputEnded) {
            context.close();
        }
        context.channel().config().setAutoRead(waiting.isEmpty() && screened == null);
    }

    private void start(ChannelHandlerContext context, Exchange next) {
        Exchange exchange = shared.connections().startWork(context.channel())
                ? next
                : next.rejected(shared.connections().refusal(), false);
        Errand started = shared.dispatcher().get().newErrand();
        errand = started;
        try {
            shared.workers().execute(() -> started.run(() -> answer(context, exchange)));
        } catch (RejectedExecutionException _) {
            exchange.body().close();
            context.close();
        }
    }

    /** Runs off the event loop. */
    private void answer(ChannelHandlerContext context, Exchange exchange) {
        ChannelFuture sent;
        try {
            sent = reply(context, exchange);
        } catch (IOException | RuntimeException | Error e) {
            exceptionCaught(context, e);
            return;
        } finally {
            exchange.body().close();
        }
        sent.addListener(written -> {
            if (written.isSuccess()) {
                // What the request left running, such as an asynchronous search, no longer depends on the connection.
                errand = null;
            }
            if (written.isSuccess() && exchange.keepAlive()) {
                shared.connections().endWork(context.channel());
                advance(context);
            } else {
                context.close();
            }
        });
    }

    private ChannelFuture reply(ChannelHandlerContext context, Exchange exchange) throws IOException {
        Dispatcher dispatcher = shared.dispatcher().get();
        Front front = dispatcher.front();
        if (front != null && exchange.rejection() == null) {
            try {
                if (exchange.head().headers().contains(HttpHeaderNames.CONTENT_ENCODING)
                        && !dispatcher.screen().acceptsBodyAtOnce(exchange.headers())) {
                    // The front gets the body inflated, and a stranger's few bytes could become many.
                    dispatcher.screen().authenticate(exchange.headers());
                }
                return Relay.send(context, exchange, front.answer(Relay.request(context, exchange)));
            } catch (RequestException e) {
                return reply(context, new Exchange(exchange.head(), exchange.body(), exchange.keepAlive(), e));
            }
        }
        return switch (dispatcher.answer(exchange)) {
            case Rendered.Streamed(RawResponse reply) -> Relay.send(context, exchange, reply);
            case Rendered.Whole(FullHttpResponse reply) -> {
                HttpUtil.setKeepAlive(reply.headers(), exchange.head().protocolVersion(), exchange.keepAlive());
                yield context.writeAndFlush(reply);
            }
        };
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
            inputEnded = true;
            context.executor().schedule(this::cancel, HALF_CLOSE_GRACE_SECONDS, TimeUnit.SECONDS);
            advance(context);
        } else if (event instanceof IdleStateEvent idle) {
            stalls = idle.isFirst() ? 1 : stalls + 1;
            if (hasOverstayed(context)) {
                context.close();
            }
        }
    }

    /** A stalled upload or download would hold its memory for ever. */
    private boolean hasOverstayed(ChannelHandlerContext context) {
        if (errand != null) {
            // Only events after the first take account of a slow but steady reader.
            return stalls > 1 && !context.channel().isWritable();
        }
        return arriving != null || shared.stallTime().multipliedBy(stalls).compareTo(shared.idleTime()) >= 0;
    }

    private void cancel() {
        if (errand != null) {
            errand.cancel();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        cancel();
        if (arriving != null) {
            waiting.add(arriving);
            arriving = null;
        }
        waiting.forEach(exchange -> exchange.body().close());
        waiting.clear();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // The cause of a failed handshake may quote what was sent, which can be a plain request with its password.
        if (!(cause instanceof IOException) && !(cause.getCause() instanceof SSLException)) {
            LOG.warn("Closing a connection after a failure", cause);
        }
        context.close();
    }
}
