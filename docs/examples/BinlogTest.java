import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.BinaryLogFileReader;
import com.github.shyiko.mysql.binlog.event.*;
import java.nio.file.Path;
import java.util.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A recipe for JUnit 5. The consumer under test is mysql-binlog-connector-java. */
class BinlogTest {
    @TempDir Path root;
    final Map<Long, String> tables = new HashMap<>();
    final List<String> found = new ArrayList<>();

    static Process mkbinlog(String... arguments) throws Exception {
        var builder = new ProcessBuilder("mkbinlog").redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.command().addAll(List.of(arguments));
        return builder.start();
    }

    /** Builds an entry of the catalog in root/NAME, and gives its changes. */
    List<String> fixture(String name) throws Exception {
        assertEquals(0, mkbinlog("catalog", "build", name, "-o", root.toString()).waitFor());
        List<JsonNode> changes = new ObjectMapper().readerFor(JsonNode.class)
                .<JsonNode>readValues(root.resolve(name + "/changes.jsonl").toFile()).readAll();
        return changes.stream().map(line -> line.get("op").asText() + " " + line.get("table").asText()).toList();
    }

    /** Stands for your code. */
    void consume(Event event) {
        EventData data = event.getData();
        if (data instanceof TableMapEventData map) tables.put(map.getTableId(), map.getTable());
        if (data instanceof WriteRowsEventData rows)
            rows.getRows().forEach(row -> found.add("insert " + tables.get(rows.getTableId())));
        if (data instanceof UpdateRowsEventData rows)
            rows.getRows().forEach(row -> found.add("update " + tables.get(rows.getTableId())));
        if (data instanceof DeleteRowsEventData rows)
            rows.getRows().forEach(row -> found.add("delete " + tables.get(rows.getTableId())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"partitions", "split-rows", "triggers"})
    void readsAFile(String name) throws Exception {
        var expected = fixture(name);
        try (var reader = new BinaryLogFileReader(root.resolve(name + "/mysql-bin.000001").toFile())) {
            for (Event event; (event = reader.readEvent()) != null; ) consume(event);
        }
        assertEquals(expected, found);
    }

    @Test
    void readsAStream() throws Exception {
        var expected = fixture("rotation");
        Process server = mkbinlog("serve", root.resolve("rotation/scenario.yaml").toString(), "--port", "0");
        try {
            String port = server.inputReader().readLine().split(":")[1]; // ready on 127.0.0.1:PORT
            var client = new BinaryLogClient("127.0.0.1", Integer.parseInt(port), "root", "");
            client.setBinlogFilename("mysql-bin.000001");
            client.setBlocking(false);
            client.registerEventListener(this::consume);
            client.connect();
        } finally {
            server.destroy();
        }
        assertEquals(expected, found);
    }
}
