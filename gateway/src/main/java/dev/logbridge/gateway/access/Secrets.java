package dev.logbridge.gateway.access;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/**
 * The stored forms of passwords and keys. Passwords are hashed with bcrypt, as in Elasticsearch's {@code users} file.
 * A key is 256 random bits, which no hash need slow down.
 */
public final class Secrets {
    /** bcrypt reads no more. */
    public static final int MAX_PASSWORD_BYTES = 72;

    private static final BCrypt.Version VERSION = BCrypt.Version.VERSION_2A;
    private static final int COST = 10;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static String hashPassword(String password) {
        return new String(
                BCrypt.with(VERSION, RANDOM, LongPasswordStrategies.none()).hash(COST, bytes(password)),
                StandardCharsets.US_ASCII);
    }

    public static boolean isPasswordHash(String text) {
        return text.matches("\\$2[aby]\\$(0[4-9]|1[0-6])\\$[./A-Za-z0-9]{53}");
    }

    /** Takes tens of milliseconds, on purpose. */
    static boolean passwordMatches(String password, String hash) {
        return BCrypt.verifyer(VERSION, LongPasswordStrategies.truncate(VERSION))
                .verify(bytes(password), bytes(hash))
                .verified;
    }

    public static String newKey() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(key);
    }

    public static String hashKey(String key) {
        try {
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes(key)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public static boolean isKeyHash(String text) {
        return text.matches("sha256:[0-9a-f]{64}");
    }

    static boolean keyMatches(String key, String hash) {
        return MessageDigest.isEqual(bytes(hashKey(key)), bytes(hash));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
