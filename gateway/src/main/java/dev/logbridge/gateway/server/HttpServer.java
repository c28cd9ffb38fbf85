package dev.logbridge.gateway.server;

import dev.logbridge.gateway.StartupException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Moves bytes on a few event loops, and gives each request a virtual thread. */
public final class HttpServer implements AutoCloseable, MeterBinder {
    private static final int BODY_LIMIT = 100 << 20;
    private static final int HEAD_LIMIT = 64 << 10;
    private static final int READ_SIZE = 256 << 10;
    private static final int DRAIN_SECONDS = 30;

    private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            Math.clamp(Runtime.getRuntime().availableProcessors() / 4, 1, 8), NioIoHandler.newFactory());
    private final Shared shared;
    private final Channel listener;

    /** @param dispatcher is asked for each request, because it changes when this gateway takes over from another */
    public HttpServer(InetSocketAddress address, Supplier<Dispatcher> dispatcher, HttpSettings settings) {
        // Twice the limit is the least that holds one body of the largest size, both compressed and plain.
        this(
                address,
                dispatcher,
                settings,
                new BodyBudget(
                        BODY_LIMIT,
                        Math.max(2L * BODY_LIMIT, Runtime.getRuntime().maxMemory() / 5)));
    }

    HttpServer(InetSocketAddress address, Supplier<Dispatcher> dispatcher, HttpSettings settings, BodyBudget budget) {
        SslContext tls = settings.tls() == null ? null : settings.tls().load();
        shared = new Shared(
                dispatcher, budget, new OpenConnections(settings.maxConnections()), workers, settings.idleTime());
        long stallMillis = shared.stallTime().toMillis();
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(HEAD_LIMIT)
                .setMaxHeaderSize(HEAD_LIMIT)
                .setMaxChunkSize(READ_SIZE);
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(512, 8192, READ_SIZE))
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        channel.pipeline()
                                .addLast(new IdleStateHandler(true, 0, 0, stallMillis, TimeUnit.MILLISECONDS));
                        if (tls != null) {
                            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
                        }
                        channel.pipeline().addLast(new HttpServerCodec(limits), new Connection(shared));
                        shared.connections().add(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stopLoops();
            throw new StartupException("Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                    + bound.cause().getMessage() + ". Choose another --port or --host.");
        }
        listener = bound.channel();
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("logbridge.http.connections", shared.connections()::count).register(registry);
        Gauge.builder("logbridge.http.body", shared.budget()::used)
                .baseUnit("bytes")
                .register(registry);
    }

    /** Stops accepting, and lets the requests that have begun finish. */
    @Override
    public void close() {
        listener.close().awaitUninterruptibly();
        workers.shutdown();
        try {
            if (!workers.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS)) {
                workers.shutdownNow();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        stopLoops();
    }

    private void stopLoops() {
        loops.shutdownGracefully(50, 2000, TimeUnit.MILLISECONDS).awaitUninterruptibly();
    }
}
