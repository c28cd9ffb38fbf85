package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Secrets;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The password is never an argument, which other users and the shell's history would see. */
@Command(name = "hash-password", description = "Reads a password from the terminal or a pipe, and prints its hash.")
final class HashPasswordCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        Console console = System.console();
        String password = console != null && console.isTerminal() ? typed(console) : piped();
        if (password.isEmpty() || password.getBytes(StandardCharsets.UTF_8).length > Secrets.MAX_PASSWORD_BYTES) {
            throw new StartupException("A password takes from 1 to " + Secrets.MAX_PASSWORD_BYTES + " bytes.");
        }
        System.out.println(Secrets.hashPassword(password));
        return 0;
    }

    private static String typed(Console console) {
        char[] password = console.readPassword("Password: ");
        if (password == null || !Arrays.equals(password, console.readPassword("Again: "))) {
            throw new StartupException("The two passwords differ.");
        }
        return new String(password);
    }

    private static String piped() throws IOException {
        try {
            String line = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8.newDecoder()))
                    .readLine();
            return Objects.requireNonNullElse(line, "").replaceFirst("^\\uFEFF", "");
        } catch (CharacterCodingException _) {
            throw new StartupException("The password is not UTF-8.");
        }
    }
}
