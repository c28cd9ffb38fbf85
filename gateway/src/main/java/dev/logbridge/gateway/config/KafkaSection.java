package dev.logbridge.gateway.config;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.kafka.Clients;
import dev.logbridge.gateway.kafka.IndexTemplate;
import dev.logbridge.gateway.kafka.KafkaSettings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the {@code kafka} section of the configuration file. */
final class KafkaSection {
    private static final Pattern TOPIC_NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");

    private KafkaSection() {}

    /** Empty if the section is absent. */
    static Optional<KafkaSettings> read(JsonObject section) {
        if (section.value().node().isEmpty()) {
            return Optional.empty();
        }
        String group = section.text("group", "logbridge");
        if (group.isBlank() || group.chars().anyMatch(Character::isISOControl)) {
            throw section.require("group").invalid("expected the name of a consumer group");
        }
        String deadLetters =
                section.get("dead_letters").map(KafkaSection::topicName).orElse("logbridge-dead-letters");
        JsonValue listed = section.require("topics");
        List<KafkaSettings.Topic> topics =
                listed.oneOrMany().stream().map(KafkaSection::topic).toList();
        if (topics.isEmpty()) {
            throw listed.invalid("expected at least one topic");
        }
        var names = new HashSet<>(Set.of(deadLetters));
        for (KafkaSettings.Topic topic : topics) {
            if (!names.add(topic.name())) {
                throw listed.invalid("[" + topic.name() + "] is listed twice, or is the dead-letter topic");
            }
        }
        var client = new HashMap<String, String>();
        section.get("client_file").ifPresent(file -> client.putAll(propertiesFile(file)));
        section.get("client").ifPresent(properties -> flatten("", properties.object(), client));
        return Optional.of(new KafkaSettings(brokers(section.require("brokers")), group, deadLetters, topics, client));
    }

    private static List<String> brokers(JsonValue value) {
        List<String> brokers = value.texts().stream()
                .flatMap(text -> Arrays.stream(text.split(",")))
                .map(String::strip)
                .toList();
        if (brokers.isEmpty() || !brokers.stream().allMatch(broker -> broker.matches(".+:\\d+"))) {
            throw value.invalid("expected addresses of the form host:port");
        }
        return brokers;
    }

    private static KafkaSettings.Topic topic(JsonValue value) {
        if (!value.isObject()) {
            return new KafkaSettings.Topic(topicName(value), false, null, null, null);
        }
        JsonObject entry = value.object();
        Optional<Pattern> pattern = ConfigFile.convert(entry, "pattern", Pattern::compile);
        if (pattern.isPresent() == entry.has("name")) {
            throw value.invalid("expected either [name] or [pattern]");
        }
        String fallback = entry.get("fallback_index").map(JsonValue::text).orElse(null);
        if (fallback != null && !entry.text("index", "").contains("{{")) {
            throw value.invalid("[fallback_index] needs an [index] with a {{field}} in it");
        }
        var topic = new KafkaSettings.Topic(
                pattern.map(Pattern::pattern).orElseGet(() -> topicName(entry.require("name"))),
                pattern.isPresent(),
                ConfigFile.convert(entry, "index", text -> new IndexTemplate(text, fallback))
                        .orElse(null),
                entry.get("pipeline").map(JsonValue::text).orElse(null),
                entry.has("capnp") ? ConfigFile.section(entry, "capnp", KafkaSection::capnp) : null);
        entry.finish();
        return topic;
    }

    private static String topicName(JsonValue value) {
        if (!TOPIC_NAME.matcher(value.text()).matches()) {
            throw value.invalid("[" + value.text() + "] is not the name of a topic");
        }
        return value.text();
    }

    private static KafkaSettings.Capnp capnp(JsonObject section) {
        section.require("schema");
        return new KafkaSettings.Capnp(
                ConfigFile.convert(section, "schema", Path::of).orElseThrow(),
                section.require("struct").text(),
                section.bool("packed", false));
    }

    /** The reader of the file has split Kafka's dotted names into sections. No message here quotes a value. */
    private static void flatten(String prefix, JsonObject section, Map<String, String> into) {
        section.rest().forEach((key, value) -> {
            String name = prefix + key;
            if (value.isObject()) {
                flatten(name + ".", value.object(), into);
            } else if (Clients.RESERVED.contains(name)) {
                throw value.invalid("Logbridge sets this property itself");
            } else if (!Clients.isKnownProperty(name)) {
                throw value.invalid("Kafka has no such property; put those of plugins in [client_file]");
            } else if (name.endsWith("password") && !value.node().isTextual()) {
                throw value.invalid("put the password in quotes, or YAML reads it as something else");
            } else {
                into.put(name, String.join(",", value.texts()));
            }
        });
    }

    private static Map<String, String> propertiesFile(JsonValue file) {
        var properties = new Properties();
        try {
            properties.load(
                    new StringReader(Files.readString(Path.of(file.text())).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException _) {
            throw file.invalid(file.text() + " is not UTF-8");
        } catch (IOException | IllegalArgumentException e) {
            throw file.invalid("cannot read the file (" + e + ")");
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }
}
