package main

import (
	"bufio"
	"encoding/binary"
	"os"

	"vitess.io/vitess/go/mysql"
	types "vitess.io/vitess/go/mysql/binlog"
)

const (
	tableID         = 1
	gtidEvent       = 33
	endOfStatement  = 1
	rowsInEvent     = 50 // about the 8 KiB at which a server starts another event
	columnCount     = 4
	stringOf120Char = 0xee<<8 | 480&0xff
	stringOf60Char  = 0xfe<<8 | 240
)

// appendRow packs a row as bench-small.yaml's are on average, without the cost of drawing it.
func appendRow(to []byte, id uint32) []byte {
	var text [90]byte
	to = binary.LittleEndian.AppendUint32(to, id)
	to = binary.LittleEndian.AppendUint32(to, id)
	to = append(binary.LittleEndian.AppendUint16(to, 90), text[:90]...)
	return append(append(to, 45), text[:45]...)
}

// write makes a log of inserts with Vitess's event makers. They keep no positions, xids or logical
// clock, and have no MySQL GTID event, so one of the right size stands in.
func write(folder string, transactions, rowsEach int) {
	must(0, os.Mkdir(folder, 0o777))
	file := must(os.Create(folder + "/mysql-bin.000001"))
	out := bufio.NewWriterSize(file, 1<<20)
	format, stream := mysql.NewMySQL56BinlogFormat(), mysql.NewFakeBinlogStream()
	table := &mysql.TableMap{
		Database:  "test",
		Name:      "sbtest1",
		Types:     []byte{types.TypeLong, types.TypeLong, types.TypeString, types.TypeString},
		CanBeNull: mysql.NewServerBitmap(columnCount),
		Metadata:  []uint16{0, 0, stringOf120Char, stringOf60Char},
	}
	present, gtid := mysql.NewServerBitmap(columnCount), make([]byte, 56)
	for column := range columnCount {
		present.Set(column, true)
	}
	rows := make([]mysql.Row, rowsInEvent)
	for i := range rows {
		rows[i].NullColumns = mysql.NewServerBitmap(columnCount)
	}

	must(out.WriteString("\xfebin"))
	must(out.Write(mysql.NewFormatDescriptionEvent(format, stream).Bytes()))
	id := uint32(0)
	for range transactions {
		must(out.Write(stream.Packetize(format, gtidEvent, 0, gtid)))
		must(out.Write(mysql.NewQueryEvent(format, stream, mysql.Query{Database: "test", SQL: "BEGIN"}).Bytes()))
		must(out.Write(mysql.NewTableMapEvent(format, stream, tableID, table).Bytes()))
		for left := rowsEach; left > 0; left -= rowsInEvent {
			event := mysql.Rows{DataColumns: present, Rows: rows[:min(left, rowsInEvent)]}
			for i := range event.Rows {
				id++
				rows[i].Data = appendRow(rows[i].Data[:0], id)
			}
			if left <= rowsInEvent {
				event.Flags = endOfStatement
			}
			must(out.Write(mysql.NewWriteRowsEvent(format, stream, tableID, event).Bytes()))
		}
		must(out.Write(mysql.NewXIDEvent(format, stream).Bytes()))
	}
	must(0, out.Flush())
	must(0, file.Close())
}
