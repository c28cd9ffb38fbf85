package dev.logbridge.gateway.config;

import static dev.logbridge.gateway.config.ConfigFile.entries;
import static dev.logbridge.gateway.config.ConfigFile.patterns;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.access.AccessSettings;
import dev.logbridge.gateway.access.Account;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.translator.access.Right;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Reads {@code access}. No error repeats a hash, in case a password was put in its place. */
final class AccessSection {
    private final Set<String> names = new HashSet<>();

    private AccessSection() {}

    static AccessSettings read(JsonObject access) {
        var section = new AccessSection();
        var settings = new AccessSettings(
                entries(
                        access,
                        "users",
                        user -> section.login(user, "password_hash", Secrets::isPasswordHash, "hash-password")),
                entries(access, "api_keys", key -> section.login(key, "key_hash", Secrets::isKeyHash, "api-key")),
                access.bool("allow_plain_http", false));
        if (settings.isOpen() && (access.has("users") || access.has("api_keys"))) {
            throw access.value().invalid("no user or key is listed. To let everybody in, remove the section");
        }
        return settings;
    }

    private AccessSettings.Login login(JsonObject entry, String hashKey, Predicate<String> isHash, String command) {
        JsonValue hash = entry.require(hashKey);
        if (!hash.node().isTextual() || !isHash.test(hash.text())) {
            throw hash.invalid("expected what `logbridge " + command + "` prints");
        }
        return new AccessSettings.Login(account(entry), hash.text());
    }

    private Account account(JsonObject entry) {
        JsonValue name = entry.require("name");
        if (!Account.isValidName(name.text())) {
            throw name.invalid(Account.NAME_RULE);
        }
        if (!names.add(name.text())) {
            throw name.invalid("two users or keys are named [" + name.text() + "]");
        }
        var grants = new ArrayList<Account.Grant>();
        for (Right right : List.of(Right.READ, Right.WRITE, Right.ADMIN)) {
            entry.get(right.name().toLowerCase(Locale.ROOT))
                    .ifPresent(given -> patterns(given).forEach(each -> grants.add(new Account.Grant(right, each))));
        }
        return new Account(name.text(), grants, entry.bool("monitor", false));
    }
}
