// The public Go libraries that read and write binlogs, as commands that can be timed.
//
//	rivals parse FILE
//	rivals write FOLDER TRANSACTIONS ROWS_IN_EACH
package main

import (
	"bufio"
	"log"
	"os"
	"strconv"

	"github.com/go-mysql-org/go-mysql/replication"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// parse checks each checksum and decodes each row. The buffer is one that ParseFile does without.
func parse(path string) {
	in := bufio.NewReaderSize(must(os.Open(path)), 1<<20)
	must(in.Discard(len(replication.BinLogFileHeader)))
	parser := replication.NewBinlogParser()
	parser.SetVerifyChecksum(true)
	must(0, parser.ParseReader(in, func(*replication.BinlogEvent) error { return nil }))
}

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "parse":
		parse(args[1])
	case len(args) == 4 && args[0] == "write":
		write(args[1], must(strconv.Atoi(args[2])), must(strconv.Atoi(args[3])))
	default:
		log.Fatal("usage: rivals parse FILE | rivals write FOLDER TRANSACTIONS ROWS_IN_EACH")
	}
}
