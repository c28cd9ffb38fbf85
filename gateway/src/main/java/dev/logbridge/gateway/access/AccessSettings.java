package dev.logbridge.gateway.access;

import java.util.List;

/**
 * Who may come in. With no users and no keys, everybody may.
 *
 * @param allowPlainHttp permits taking credentials beyond loopback without TLS
 */
public record AccessSettings(List<Login> users, List<Login> apiKeys, boolean allowPlainHttp) {
    /** @param hash of the password or the key, in a form of {@link Secrets} */
    public record Login(Account account, String hash) {
        @Override
        public String toString() {
            return account.toString();
        }
    }

    public AccessSettings {
        users = List.copyOf(users);
        apiKeys = List.copyOf(apiKeys);
    }

    public boolean isOpen() {
        return users.isEmpty() && apiKeys.isEmpty();
    }

    public Authenticator authenticator() {
        return isOpen() ? Authenticator.NONE : new Accounts(this);
    }
}
