package dev.logbridge.translator.mapping;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Test;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** IP addresses as text. Nothing here looks up a name. */
public final class Addresses {
    private static final long IPV4_PREFIX = 0xffffL << 32;

    private Addresses() {}

    public static Value.Address parse(String text) {
        Value.Address address = read(text.toCharArray(), 0, text.length());
        if (address == null) {
            throw RequestException.illegalArgument("'" + text + "' is not an IP string literal.");
        }
        return address;
    }

    /** Null if the text is not an address. */
    public static Value.@Nullable Address read(char[] chars, int offset, int length) {
        long ipv4 = readIpv4(chars, offset, length);
        if (ipv4 >= 0) {
            return new Value.Address(0, IPV4_PREFIX | ipv4);
        }
        String text = new String(chars, offset, length);
        if (text.indexOf(':') < 0 || text.startsWith("[")) {
            return null;
        }
        int zone = text.indexOf('%');
        try {
            InetAddress address = InetAddress.ofLiteral(zone < 0 ? text : text.substring(0, zone));
            byte[] bytes = address.getAddress();
            return address instanceof Inet4Address
                    ? new Value.Address(
                            0,
                            IPV4_PREFIX
                                    | Integer.toUnsignedLong(
                                            ByteBuffer.wrap(bytes).getInt()))
                    : Value.Address.of(bytes);
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    /** Four decimal parts with no leading zeros, or -1. The JDK also takes forms such as {@code 1.2}. */
    private static long readIpv4(char[] chars, int offset, int length) {
        long address = 0;
        int part = -1;
        int dots = 0;
        for (int i = offset; i < offset + length; i++) {
            char c = chars[i];
            if (c == '.' && part >= 0) {
                address = address << 8 | part;
                part = -1;
                dots++;
            } else if (c >= '0' && c <= '9' && part != 0) {
                part = Math.max(part, 0) * 10 + (c - '0');
                if (part > 255) {
                    return -1;
                }
            } else {
                return -1;
            }
        }
        return dots == 3 && part >= 0 ? address << 8 | part : -1;
    }

    /** The addresses of a CIDR block, or one address. */
    public static Test.Range range(String addressOrBlock) {
        int slash = addressOrBlock.indexOf('/');
        String text = slash < 0 ? addressOrBlock : addressOrBlock.substring(0, slash);
        Value.Address address = parse(text);
        int width = isIpv4(address) ? 32 : 128;
        String digits = slash < 0 ? Integer.toString(width) : addressOrBlock.substring(slash + 1);
        if (!digits.matches("\\d{1,3}") || Integer.parseInt(digits) > width) {
            throw RequestException.illegalArgument("Illegal prefix length [" + digits + "] in [" + addressOrBlock
                    + "]. Must be 0-32 for IPv4 ranges, 0-128 for IPv6 ranges");
        }
        BigInteger free =
                BigInteger.ONE.shiftLeft(width - Integer.parseInt(digits)).subtract(BigInteger.ONE);
        long high = free.shiftRight(64).longValue();
        long low = free.longValue();
        return new Test.Range(
                new Value.Address(address.high() & ~high, address.low() & ~low),
                true,
                new Value.Address(address.high() | high, address.low() | low),
                true);
    }

    /** Dotted IPv4, or the shortest form of IPv6. */
    public static String print(Value.Address address) {
        long low = address.low();
        if (isIpv4(address)) {
            return (low >>> 24 & 255) + "." + (low >>> 16 & 255) + "." + (low >>> 8 & 255) + "." + (low & 255);
        }
        var groups = new ArrayList<String>(8);
        int longestStart = 0;
        int longest = 0;
        int zeros = 0;
        for (int i = 0; i < 8; i++) {
            long group = (i < 4 ? address.high() : low) >>> (48 - 16 * (i % 4)) & 0xffff;
            groups.add(Long.toHexString(group));
            zeros = group == 0 ? zeros + 1 : 0;
            if (zeros > longest) {
                longest = zeros;
                longestStart = i + 1 - zeros;
            }
        }
        return longest < 2
                ? String.join(":", groups)
                : String.join(":", groups.subList(0, longestStart)) + "::"
                        + String.join(":", groups.subList(longestStart + longest, 8));
    }

    private static boolean isIpv4(Value.Address address) {
        return address.high() == 0 && address.low() >>> 32 == 0xffff;
    }
}
