package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Front;
import dev.logbridge.translator.Failures;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.timeout.IdleStateEvent;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client connection. Its requests are handled one at a time, so replies keep their order, and reading pauses while
 * a complete request waits its turn. All of its state belongs to the event loop.
 */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final Dispatcher dispatcher;
    private final BodyBudget budget;
    private final Executor workers;
    private final Deque<Exchange> waiting = new ArrayDeque<>();
    private @Nullable Exchange arriving;
    private boolean busy;
    private boolean inputEnded;

    Connection(Dispatcher dispatcher, BodyBudget budget, Executor workers) {
        this.dispatcher = dispatcher;
        this.budget = budget;
        this.workers = workers;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpRequest head) {
            arriving = new Exchange(head, new Body(budget), HttpUtil.isKeepAlive(head), null);
        }
        Exchange current = arriving;
        if (current == null) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            String problem =
                    "malformed HTTP: " + message.decoderResult().cause().getMessage();
            reject(current, RequestException.illegalArgument(problem), false);
            submit(context);
            return;
        }
        if (current.rejection() == null) {
            try {
                receive(context, current, message);
            } catch (RequestException | OutOfMemoryError e) {
                // The rest of the body is read and dropped, so that the client gets to see the answer.
                boolean awaitsConsent =
                        message instanceof HttpRequest && HttpUtil.is100ContinueExpected(current.head());
                reject(current, Failures.of(e), current.keepAlive() && !awaitsConsent);
                if (current.keepAlive() || awaitsConsent) {
                    submit(context);
                }
            }
        }
        if (message instanceof LastHttpContent) {
            submit(context);
        }
    }

    private void receive(ChannelHandlerContext context, Exchange exchange, HttpObject message) {
        if (message instanceof HttpRequest head) {
            exchange.body().expect(HttpUtil.getContentLength(head, 0L));
            if (HttpUtil.is100ContinueExpected(head) && !busy) {
                context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        }
        if (message instanceof HttpContent content) {
            exchange.body().append(content.content());
        }
    }

    private void reject(Exchange exchange, RequestException reason, boolean keepAlive) {
        exchange.body().close();
        arriving = new Exchange(exchange.head(), exchange.body(), keepAlive, reason);
    }

    private void submit(ChannelHandlerContext context) {
        if (arriving != null) {
            waiting.add(arriving);
            arriving = null;
            advance(context);
        }
    }

    private void advance(ChannelHandlerContext context) {
        if (!busy && !waiting.isEmpty()) {
            busy = true;
            Exchange next = waiting.remove();
            try {
                workers.execute(() -> answer(context, next));
            } catch (RejectedExecutionException _) {
                next.body().close();
                context.close();
            }
        } else if (!busy && inputEnded) {
            context.close();
        }
        context.channel().config().setAutoRead(waiting.isEmpty());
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
            if (written.isSuccess() && exchange.keepAlive()) {
                busy = false;
                advance(context);
            } else {
                context.close();
            }
        });
    }

    private ChannelFuture reply(ChannelHandlerContext context, Exchange exchange) throws IOException {
        Front front = dispatcher.front();
        if (front != null && exchange.rejection() == null) {
            try {
                return Relay.send(context, exchange, front.answer(Relay.request(exchange)));
            } catch (RequestException e) {
                return reply(context, new Exchange(exchange.head(), exchange.body(), exchange.keepAlive(), e));
            }
        }
        FullHttpResponse response = dispatcher.answer(exchange);
        HttpUtil.setKeepAlive(response.headers(), exchange.head().protocolVersion(), exchange.keepAlive());
        return context.writeAndFlush(response);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            advance(context);
        } else if (event instanceof IdleStateEvent && arriving != null && !busy) {
            // A stalled upload would hold its share of the budget for ever.
            context.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (arriving != null) {
            waiting.add(arriving);
            arriving = null;
        }
        waiting.forEach(exchange -> exchange.body().close());
        waiting.clear();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.warn("Closing a connection after a failure", cause);
        }
        context.close();
    }
}
