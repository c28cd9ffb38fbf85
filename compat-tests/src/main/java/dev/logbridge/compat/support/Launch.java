package dev.logbridge.compat.support;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts each kind of server. Everything that a server writes goes into the folder that it is given. */
public final class Launch {
    /** Starts soonest and costs least on test-sized data. Not for measuring. */
    public static final List<String> LIGHT_JVM = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g");

    private static final String JAVA_HOME = System.getProperty("java.home");
    private static final String UNPRIVILEGED_USER = "nobody";

    private Launch() {}

    /** A real {@code serve} process. Its data is in {@code folder/data}. */
    public static Server logbridge(Path folder, List<String> jvmOptions, String configYaml)
            throws IOException, InterruptedException {
        return logbridge(folder, jvmOptions, configYaml, Server.freePort());
    }

    public static Server logbridge(Path folder, List<String> jvmOptions, String configYaml, int port)
            throws IOException, InterruptedException {
        Path config = Files.writeString(Files.createDirectories(folder).resolve("logbridge.yml"), configYaml);
        List<String> command = java(jvmOptions, System.getProperty("java.class.path"));
        command.addAll(List.of("dev.logbridge.gateway.cli.Main", "serve", "--port", String.valueOf(port)));
        command.addAll(List.of("--data", folder.resolve("data").toString(), "--config", config.toString()));
        return Server.start(new ProcessBuilder(command), port, folder.resolve("server.log"));
    }

    /** Any other command of Logbridge's. */
    public static Child command(Path log, String... arguments) throws IOException {
        return main(log, "dev.logbridge.gateway.cli.Main", arguments);
    }

    /** @param main a class of this JVM's class path, or a source file */
    public static Child main(Path log, String main, String... arguments) throws IOException {
        return new Child(javaCommand(main, arguments), log);
    }

    public static List<String> javaCommand(String main, String... arguments) {
        List<String> command = java(LIGHT_JVM, System.getProperty("java.class.path"));
        command.add(main);
        command.addAll(List.of(arguments));
        return command;
    }

    /** Elasticsearch 7.10.2, on a class path of its own. */
    public static Server elasticsearch(Path folder, List<String> jvmOptions) throws IOException, InterruptedException {
        Path reference = Project.root().resolve("compat-tests/reference");
        int port = Server.freePort();
        List<String> command = java(jvmOptions, jarsOf(reference) + File.separator + "*");
        command.addAll(
                List.of(reference.resolve("ReferenceNode.java").toString(), folder.toString(), String.valueOf(port)));
        return Server.start(
                new ProcessBuilder(command),
                port,
                Files.createDirectories(folder).resolve("server.log"));
    }

    /** The jars that the POM in this folder names, fetched on first use. */
    static Path jarsOf(Path reference) throws IOException, InterruptedException {
        Path complete = reference.resolve("target/complete");
        if (!Files.exists(complete)) {
            Process maven = new ProcessBuilder("mvn", "-q", "-B")
                    .directory(reference.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (maven.waitFor() != 0) {
                throw new IOException("Maven could not fetch what " + reference + " needs:\n" + output);
            }
            Files.writeString(complete, "");
        }
        return reference.resolve("target/lib");
    }

    /** An installed OpenSearch. It refuses to run as root, so root runs it as {@code nobody}. */
    public static Server openSearch(Path home, Path folder, List<String> jvmOptions)
            throws IOException, InterruptedException {
        int port = Server.freePort();
        Path config = Files.createDirectories(folder.resolve("config"));
        Files.writeString(config.resolve("jvm.options"), openSearchJvmOptions(home, jvmOptions));
        Files.writeString(
                config.resolve("log4j2.properties"), Files.readString(home.resolve("config/log4j2.properties")));
        Files.writeString(
                config.resolve("opensearch.yml"), """
                network.host: 127.0.0.1
                http.port: %d
                transport.port: 0
                discovery.type: single-node
                cluster.routing.allocation.disk.threshold_enabled: false
                path.data: %s
                path.logs: %s
                """.formatted(port, folder.resolve("data"), folder.resolve("logs")));
        var command = new ArrayList<>(
                List.of(linkedHome(home, folder).resolve("bin/opensearch").toString()));
        if (new UnixSystem().getUid() == 0) {
            handOver(folder);
            command.addAll(0, List.of("setpriv", "--reuid=" + UNPRIVILEGED_USER, "--regid=65534", "--clear-groups"));
        }
        var builder = new ProcessBuilder(command);
        builder.environment().put("OPENSEARCH_JAVA_HOME", JAVA_HOME);
        builder.environment().put("OPENSEARCH_PATH_CONF", config.toString());
        builder.environment().put("OPENSEARCH_TMPDIR", folder.toString());
        return Server.start(builder, port, folder.resolve("server.log"));
    }

    /** A home without plugins, which leaves the installation untouched. The scripts find it from where they lie. */
    private static Path linkedHome(Path installation, Path folder) throws IOException {
        Path home = folder.resolve("home");
        Project.deleteTree(home);
        Files.createDirectories(home.resolve("plugins"));
        Path bin = Files.createDirectories(home.resolve("bin"));
        for (String part : List.of("lib", "modules", "agent")) {
            Files.createSymbolicLink(
                    home.resolve(part), installation.toAbsolutePath().resolve(part));
        }
        try (Stream<Path> scripts = Files.list(installation.resolve("bin"))) {
            for (Path script : scripts.toList()) {
                Files.copy(script, bin.resolve(script.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        return home;
    }

    /** The installation's own options, but for the heap and those that write into the installation. */
    private static String openSearchJvmOptions(Path home, List<String> extra) throws IOException {
        Stream<String> installed = Files.readAllLines(home.resolve("config/jvm.options")).stream()
                .filter(line -> !line.startsWith("-Xm") && !line.contains("logs/") && !line.contains("HeapDump"));
        return Stream.concat(installed, extra.stream()).collect(Collectors.joining("\n", "", "\n"));
    }

    private static void handOver(Path folder) throws IOException {
        UserPrincipal user =
                folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED_USER);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        Files.setOwner(folder, user);
        Files.setOwner(folder.resolve("config"), user);
    }

    static List<String> java(List<String> options, String classPath) {
        var command = new ArrayList<>(List.of(Path.of(JAVA_HOME, "bin", "java").toString()));
        command.addAll(options);
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath));
        return command;
    }
}
