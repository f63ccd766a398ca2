// go-mysql: consume position|gtid|mariadb-gtid|canal COUNT
package main

import (
	"context"
	"encoding/json"
	"os"
	"strconv"

	"github.com/go-mysql-org/go-mysql/canal"
	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"
	"log/slog"
)

var left int

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func changes(operation, table string, rows [][]any) (all [][]any) {
	for i := 0; i < len(rows); i++ {
		change := []any{operation, table, rows[i], nil}
		if operation == "insert" {
			change[2], change[3] = nil, rows[i]
		} else if operation == "update" {
			i++
			change[3] = rows[i]
		}
		all = append(all, change)
	}
	return all
}

func report(all [][]any) {
	for _, change := range all {
		must(0, json.NewEncoder(os.Stdout).Encode(change))
		if left--; left == 0 {
			os.Exit(0)
		}
	}
}

// The syncer reconnects by itself and repeats a cut transaction, so rows wait for their commit.
func runSyncer(mode string, log *slog.Logger) {
	flavor := map[bool]string{false: mysql.MySQLFlavor, true: mysql.MariaDBFlavor}[mode == "mariadb-gtid"]
	syncer := replication.NewBinlogSyncer(replication.BinlogSyncerConfig{
		ServerID: 100, Flavor: flavor, Logger: log, VerifyChecksum: true,
		Host: os.Getenv("MKBINLOG_HOST"), Port: uint16(must(strconv.Atoi(os.Getenv("MKBINLOG_PORT")))),
		User: os.Getenv("MKBINLOG_USER"), Password: os.Getenv("MKBINLOG_PASSWORD"),
	})
	var stream *replication.BinlogStreamer
	if mode == "position" {
		stream = must(syncer.StartSync(mysql.Position{Name: "mysql-bin.000001", Pos: 4}))
	} else {
		stream = must(syncer.StartSyncGTID(must(mysql.ParseGTIDSet(flavor, ""))))
	}
	var pending [][]any
	for {
		switch event := must(stream.GetEvent(context.Background())).Event.(type) {
		case *replication.GTIDEvent, *replication.MariadbGTIDEvent:
			pending = nil
		case *replication.RowsEvent:
			pending = append(pending, changes(event.Type().String(), string(event.Table.Table), event.Rows)...)
		case *replication.XIDEvent:
			report(pending)
		}
	}
}

type handler struct{ canal.DummyEventHandler }

func (*handler) OnRow(event *canal.RowsEvent) error {
	if event.Table.GetPKColumn(0).Name != "id" {
		panic("the key is not the scenario's")
	}
	report(changes(event.Action, event.Table.Name, event.Rows))
	return nil
}

func runCanal(log *slog.Logger) {
	config := canal.NewDefaultConfig()
	config.Addr = os.Getenv("MKBINLOG_HOST") + ":" + os.Getenv("MKBINLOG_PORT")
	config.User, config.Password = os.Getenv("MKBINLOG_USER"), os.Getenv("MKBINLOG_PASSWORD")
	config.Dump.ExecutionPath, config.Logger = "", log
	source := must(canal.NewCanal(config))
	source.SetEventHandler(&handler{})
	must(0, source.RunFrom(must(source.GetMasterPos())))
}

func main() {
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	left = must(strconv.Atoi(os.Args[2]))
	if os.Args[1] == "canal" {
		runCanal(log)
	} else {
		runSyncer(os.Args[1], log)
	}
}
