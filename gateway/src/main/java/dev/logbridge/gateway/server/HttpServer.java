package dev.logbridge.gateway.server;

import dev.logbridge.gateway.StartupException;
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
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Moves bytes on a few event loops, and gives each request a virtual thread. */
public final class HttpServer implements AutoCloseable {
    private static final int BODY_LIMIT = 100 << 20;
    private static final int HEAD_LIMIT = 64 << 10;
    private static final int READ_SIZE = 256 << 10;
    private static final int STALL_SECONDS = 60;
    private static final int DRAIN_SECONDS = 30;

    private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            Math.clamp(Runtime.getRuntime().availableProcessors() / 4, 1, 8), NioIoHandler.newFactory());
    private final Channel listener;

    public HttpServer(InetSocketAddress address, Dispatcher dispatcher) {
        // Twice the limit is the least that holds one body of the largest size, both compressed and plain.
        this(
                address,
                dispatcher,
                new BodyBudget(
                        BODY_LIMIT,
                        Math.max(2L * BODY_LIMIT, Runtime.getRuntime().maxMemory() / 5)));
    }

    HttpServer(InetSocketAddress address, Dispatcher dispatcher, BodyBudget budget) {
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
                                .addLast(
                                        new IdleStateHandler(STALL_SECONDS, 0, 0),
                                        new HttpServerCodec(limits),
                                        new Connection(dispatcher, budget, workers));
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
