package dev.logbridge.gateway.standby;

import dev.logbridge.gateway.Owner;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.server.Dispatcher;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.cluster.Election;
import dev.logbridge.platform.cluster.Tenure;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes this gateway the owner whenever there is none, and has it stand by whenever another is. */
public final class Succession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final Config config;
    private final PlatformSettings settings;
    private final Election election;
    private final Forwarder forwarder;
    private final Standby standby;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = Thread.ofVirtual().name("succession").unstarted(this::watch);
    private MeterBinder server = _ -> {};
    private volatile @Nullable Owner owner;
    private String lastProblem = "";

    public Succession(Config config, PlatformSettings settings) {
        this.config = config;
        this.settings = settings;
        election = new Election(settings, config.cluster().settings());
        forwarder = new Forwarder(config.cluster().trust());
        standby = new Standby(config, forwarder);
    }

    /**
     * Returns once this gateway is the owner, or knows who is.
     *
     * @param listening the server, which holds requests until then
     */
    public void start(MeterBinder listening) {
        server = listening;
        bind(standby.metrics().registry(), 0);
        try {
            while (!look(false)) {
                pause(POLL);
            }
        } catch (PlatformException e) {
            throw Owner.cannotOpen(settings, e);
        }
        thread.start();
    }

    public Dispatcher dispatcher() {
        Owner current = owner;
        return current == null ? standby.dispatcher() : current.dispatcher();
    }

    public Optional<Owner> owner() {
        return Optional.ofNullable(owner);
    }

    private void watch() {
        boolean wasHeld = true;
        while (pause(POLL)) {
            try {
                Owner current = owner;
                if (current == null) {
                    // The lock is free for an instant whenever its holder renews it.
                    wasHeld = look(wasHeld);
                } else if (current.tenure().ended().isDone()) {
                    LOG.warn(
                            "This gateway now stands by: {}",
                            current.tenure().ended().join());
                    owner = null;
                    current.close();
                }
                lastProblem = "";
            } catch (RuntimeException e) {
                if (!e.toString().equals(lastProblem)) {
                    LOG.warn("No gateway can be made the owner yet: {}", e.getMessage());
                }
                lastProblem = e.toString();
                pause(RETRY);
            }
        }
    }

    /** Returns whether there is an owner. */
    private boolean look(boolean onlyLook) {
        URI own = Objects.requireNonNull(config.cluster().settings().address());
        Optional<URI> holder = election.owner();
        if (holder.isPresent()) {
            if (forwarder.follow(holder.get())) {
                LOG.info("The gateway at {} owns the database", holder.get());
            }
            // A lock in this gateway's own name is left from its last life, and goes with its connection.
            return !holder.get().equals(own);
        }
        if (onlyLook) {
            return false;
        }
        Owner elected;
        try {
            elected = Owner.open(config, settings);
        } catch (StartupException e) {
            if (election.owner().filter(winner -> !winner.equals(own)).isPresent()) {
                return false;
            }
            throw e;
        }
        elected.dispatcher().requireFirst(() -> requireCertain(elected.tenure()));
        bind(elected.services().metrics().registry(), 1);
        owner = elected;
        // The requests that are being held come back in through the front door.
        forwarder.follow(own);
        LOG.info("This gateway owns the database");
        return true;
    }

    private void bind(MeterRegistry registry, int isOwner) {
        server.bindTo(registry);
        Gauge.builder("logbridge.owner", () -> isOwner).register(registry);
    }

    private static void requireCertain(Tenure tenure) {
        if (!tenure.isCertain()) {
            throw Forwarder.unavailable("this gateway cannot confirm with ClickHouse that it still owns the database");
        }
    }

    /** Returns whether to go on. */
    private boolean pause(Duration time) {
        try {
            return !closing.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StartupException("Interrupted", e);
        }
    }

    @Override
    public void close() {
        closing.countDown();
        try (election;
                forwarder;
                standby) {
            if (thread.isAlive()) {
                thread.join(Duration.ofSeconds(30));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        owner().ifPresent(Owner::close);
    }
}
