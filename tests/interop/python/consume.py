"""python-mysql-replication: consume.py position|gtid COUNT"""

import json
import os
import sys

from pymysqlreplication import BinLogStreamReader
from pymysqlreplication.row_event import DeleteRowsEvent, UpdateRowsEvent, WriteRowsEvent

OPERATIONS = {WriteRowsEvent: "insert", UpdateRowsEvent: "update", DeleteRowsEvent: "delete"}

mode, left = sys.argv[1], int(sys.argv[2])
start = {"log_file": "mysql-bin.000001", "log_pos": 4}
if mode == "gtid":
    start = {"auto_position": "00000000-0000-0000-0000-000000000001:1"}
stream = BinLogStreamReader(
    {
        "host": os.environ["MKBINLOG_HOST"],
        "port": int(os.environ["MKBINLOG_PORT"]),
        "user": os.environ["MKBINLOG_USER"],
        "password": os.environ["MKBINLOG_PASSWORD"],
    },
    server_id=100,
    blocking=True,
    resume_stream=True,
    only_events=list(OPERATIONS),
    **start,
)
for event in stream:
    operation = OPERATIONS[type(event)]
    for row in event.rows:
        before = row.get("before_values", row.get("values") if operation == "delete" else None)
        after = row.get("after_values", row.get("values") if operation == "insert" else None)
        images = [image and list(image.values()) for image in (before, after)]
        print(json.dumps([operation, event.table, *images], default=str))
        left -= 1
    if left <= 0:
        break
stream.close()
