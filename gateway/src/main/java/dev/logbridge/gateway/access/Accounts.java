package dev.logbridge.gateway.access;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Caller;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The users and keys of the configuration. A password goes through bcrypt once, and is then known by a salted digest.
 * A wrong one goes through it every time, and those checks queue by user for a small share of the processors, so that
 * guessing is slow and delays nobody who is signed in.
 */
final class Accounts implements Authenticator {
    private static final int MAX_WAITING_PER_USER = 256;

    private final Map<String, User> users = new HashMap<>();
    private final Map<String, AccessSettings.Login> keys = new HashMap<>();
    private final String salt = Secrets.newKey();
    private final Semaphore hashing =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 4), true);

    /** Makes an unknown name take as long as a wrong password. */
    private final @Nullable User decoy;

    Accounts(AccessSettings settings) {
        settings.users().forEach(login -> users.put(login.account().name(), new User(login)));
        settings.apiKeys().forEach(login -> keys.put(login.account().name(), login));
        decoy = settings.users().stream().findFirst().map(User::new).orElse(null);
    }

    @Override
    public boolean acceptsBodyAtOnce(Map<String, String> headers) {
        return credentials(headers).flatMap(this::recognise).isPresent();
    }

    @Override
    public Caller authenticate(Map<String, String> headers) {
        if (!headers.containsKey("authorization")) {
            throw Authenticator.rejection("missing authentication credentials for REST request");
        }
        // The name is not repeated: people type passwords into that field.
        return credentials(headers)
                .flatMap(given -> recognise(given).or(() -> verify(given)))
                .orElseThrow(() -> Authenticator.rejection("unable to authenticate with the provided credentials"));
    }

    private static Optional<Credentials> credentials(Map<String, String> headers) {
        return Credentials.parse(headers.getOrDefault("authorization", ""));
    }

    private Optional<Account> recognise(Credentials given) {
        Optional<AccessSettings.Login> login = switch (given.scheme()) {
            case API_KEY ->
                Optional.ofNullable(keys.get(given.name()))
                        .filter(key -> Secrets.keyMatches(given.secret(), key.hash()));
            case BASIC ->
                Optional.ofNullable(users.get(given.name()))
                        .filter(user -> user.remembers(given.secret()))
                        .map(user -> user.login);
        };
        return login.map(AccessSettings.Login::account);
    }

    private Optional<Account> verify(Credentials given) {
        if (given.scheme() != Credentials.Scheme.BASIC || decoy == null) {
            return Optional.empty();
        }
        User user = users.getOrDefault(given.name(), decoy);
        return user.verify(given.secret()) ? Optional.of(user.login.account()) : Optional.empty();
    }

    private final class User {
        private final AccessSettings.Login login;
        private final ReentrantLock turn = new ReentrantLock(true);
        private volatile String verified = "";

        User(AccessSettings.Login login) {
            this.login = login;
        }

        boolean remembers(String password) {
            return Secrets.keyMatches(salt + password, verified);
        }

        boolean verify(String password) {
            if (turn.getQueueLength() >= MAX_WAITING_PER_USER) {
                throw new RequestException(
                        429, "es_rejected_execution_exception", "too many passwords are waiting to be checked");
            }
            turn.lock();
            try {
                if (remembers(password)) {
                    return true;
                }
                boolean right = matches(password) && this != decoy;
                if (right) {
                    verified = Secrets.hashKey(salt + password);
                }
                return right;
            } finally {
                turn.unlock();
            }
        }

        private boolean matches(String password) {
            hashing.acquireUninterruptibly();
            try {
                return Secrets.passwordMatches(password, login.hash());
            } finally {
                hashing.release();
            }
        }
    }
}
