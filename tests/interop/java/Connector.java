import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.*;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer.CompatibilityMode;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** mysql-binlog-connector-java: Connector position|gtid COUNT */
public class Connector {
    static final Map<Long, String> tables = new HashMap<>();
    static int left;

    static List<String> texts(Serializable[] row) {
        return row == null ? null : Arrays.stream(row).map(value ->
                value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8)
                        : Objects.toString(value, null)).toList();
    }

    static void report(String operation, long table, Serializable[] before, Serializable[] after) {
        System.out.println(new ObjectMapper().valueToTree(
                Arrays.asList(operation, tables.get(table), texts(before), texts(after))));
        if (--left == 0) System.exit(0);
    }

    static void onEvent(Event event) {
        EventData data = event.getData();
        if (data instanceof TableMapEventData map) tables.put(map.getTableId(), map.getTable());
        if (data instanceof WriteRowsEventData rows)
            rows.getRows().forEach(row -> report("insert", rows.getTableId(), null, row));
        if (data instanceof UpdateRowsEventData rows)
            rows.getRows().forEach(row -> report("update", rows.getTableId(), row.getKey(), row.getValue()));
        if (data instanceof DeleteRowsEventData rows)
            rows.getRows().forEach(row -> report("delete", rows.getTableId(), row, null));
    }

    public static void main(String[] args) throws Exception {
        var env = System.getenv();
        var client = new BinaryLogClient(env.get("MKBINLOG_HOST"), Integer.parseInt(env.get("MKBINLOG_PORT")),
                env.get("MKBINLOG_USER"), env.get("MKBINLOG_PASSWORD"));
        var deserializer = new EventDeserializer();
        deserializer.setCompatibilityMode(CompatibilityMode.DATE_AND_TIME_AS_LONG,
                CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY);
        client.setEventDeserializer(deserializer);
        if (args[0].equals("gtid")) client.setGtidSet("");
        else client.setBinlogFilename("mysql-bin.000001");
        left = Integer.parseInt(args[1]);
        client.registerEventListener(Connector::onEvent);
        client.connect();
        System.exit(1);
    }
}
