//! mysql_async: consume position|gtid COUNT
use futures_util::StreamExt;
use mysql_async::binlog::{events::EventData, row::BinlogRow, value::BinlogValue};
use mysql_async::{BinlogStreamRequest, Conn, OptsBuilder, Value};
use std::env::{args, var};

fn texts(row: BinlogRow) -> Vec<Option<String>> {
    let text = |value| match value {
        BinlogValue::Value(Value::NULL) => None,
        BinlogValue::Value(Value::Bytes(bytes)) => Some(String::from_utf8(bytes).unwrap()),
        BinlogValue::Value(Value::Date(y, m, d, h, i, s, _)) => {
            Some(format!("{y:04}-{m:02}-{d:02} {h:02}:{i:02}:{s:02}"))
        }
        BinlogValue::Value(other) => Some(other.as_sql(true)),
        other => panic!("unexpected {other:?}"),
    };
    row.unwrap().into_iter().map(text).collect()
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = OptsBuilder::default()
        .ip_or_hostname(var("MKBINLOG_HOST")?)
        .tcp_port(var("MKBINLOG_PORT")?.parse()?)
        .user(var("MKBINLOG_USER").ok())
        .pass(var("MKBINLOG_PASSWORD").ok());
    let request = match args().nth(1).as_deref() {
        Some("gtid") => BinlogStreamRequest::new(100).with_gtid(),
        _ => BinlogStreamRequest::new(100).with_filename(b"mysql-bin.000001"),
    };
    let mut left: usize = args().nth(2).ok_or("no count")?.parse()?;
    let mut stream = Conn::new(options).await?.get_binlog_stream(request).await?;

    while left > 0 {
        let event = stream.next().await.ok_or("the stream ended")??;
        let Some(EventData::RowsEvent(rows)) = event.read_data()? else { continue };
        let table = stream.get_tme(rows.table_id()).ok_or("no table map")?;
        for row in rows.rows(table) {
            let (before, after) = row?;
            let operation = match (&before, &after) {
                (None, _) => "insert",
                (_, None) => "delete",
                _ => "update",
            };
            let (before, after) = (before.map(texts), after.map(texts));
            println!("{}", serde_json::json!([operation, table.table_name(), before, after]));
            left -= 1;
        }
    }
    Ok(())
}
