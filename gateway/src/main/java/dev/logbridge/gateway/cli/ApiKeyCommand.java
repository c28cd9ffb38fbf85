package dev.logbridge.gateway.cli;

import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Account;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Secrets;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "api-key", description = "Makes an API key, and prints it with its entry for the configuration.")
final class ApiKeyCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The key's id, which errors and logs show.")
    private String name = "";

    @Override
    public void run() {
        if (!Account.isValidName(name)) {
            throw new StartupException("Invalid name: " + Account.NAME_RULE);
        }
        var key = new Credentials(Credentials.Scheme.API_KEY, name, Secrets.newKey());
        System.out.print("""
                Add this under access.api_keys, with its rights:

                  - name: %s
                    key_hash: "%s"

                Give the key to its client. It is stored nowhere.

                  Authorization: %s
                  As id:key, for Beats and Logstash: %s:%s
                """.formatted(
                        Json.MAPPER.getNodeFactory().textNode(name),
                        Secrets.hashKey(key.secret()),
                        key.header(),
                        name,
                        key.secret()));
    }
}
