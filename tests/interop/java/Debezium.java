import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.util.*;

/** Debezium's embedded engine, with a snapshot and then streaming: Debezium snapshot COUNT */
public class Debezium {
    static final ObjectMapper json = new ObjectMapper();
    static final Map<String, String> operations = Map.of("r", "read", "c", "insert", "u", "update", "d", "delete");
    static int left;

    static List<JsonNode> values(JsonNode image) {
        List<JsonNode> values = new ArrayList<>();
        image.forEach(values::add);
        return image.isNull() ? null : values;
    }

    static void report(String value) {
        try {
            JsonNode change = json.readTree(value);
            System.out.println(json.valueToTree(Arrays.asList(operations.get(change.get("op").asText()),
                    change.at("/source/table"), values(change.get("before")), values(change.get("after")))));
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
        if (--left == 0) Runtime.getRuntime().halt(0);
    }

    public static void main(String[] args) {
        var env = System.getenv();
        var settings = new Properties();
        settings.put("name", "interop");
        settings.put("topic.prefix", "interop");
        settings.put("connector.class", "io.debezium.connector.mysql.MySqlConnector");
        settings.put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
        settings.put("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
        settings.put("database.hostname", env.get("MKBINLOG_HOST"));
        settings.put("database.port", env.get("MKBINLOG_PORT"));
        settings.put("database.user", env.get("MKBINLOG_USER"));
        settings.put("database.password", env.get("MKBINLOG_PASSWORD"));
        settings.put("database.server.id", "100");
        settings.put("decimal.handling.mode", "string");
        settings.put("include.schema.changes", "false");
        settings.put("tombstones.on.delete", "false");
        settings.put("converter.schemas.enable", "false");
        left = Integer.parseInt(args[1]);
        DebeziumEngine.create(Json.class).using(settings).notifying(record -> report(record.value())).build().run();
        System.exit(1);
    }
}
