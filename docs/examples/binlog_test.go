// A recipe for Go. The consumer under test is go-mysql.
package recipe

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"
)

type change struct{ Op, Table string }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture builds an entry of the catalog, and gives its folder and its changes.
func fixture(t *testing.T, name string) (string, []change) {
	root := t.TempDir()
	if out, err := exec.Command("mkbinlog", "catalog", "build", name, "-o", root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	lines, err := os.ReadFile(filepath.Join(root, name, "changes.jsonl"))
	check(t, err)
	var changes []change
	for line := range bytes.Lines(lines) {
		var next change
		check(t, json.Unmarshal(line, &next))
		changes = append(changes, next)
	}
	return filepath.Join(root, name), changes
}

// serve starts a source that lasts as long as the test, and gives its port.
func serve(t *testing.T, folder string) (port uint16) {
	server := exec.Command("mkbinlog", "serve", filepath.Join(folder, "scenario.yaml"), "--port", "0")
	out, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() { server.Process.Signal(os.Interrupt); server.Wait() })
	_, err = fmt.Fscanf(out, "ready on 127.0.0.1:%d", &port)
	check(t, err)
	return port
}

// consume stands for your code.
func consume(found []change, event *replication.BinlogEvent) []change {
	switch body := event.Event.(type) {
	case *replication.TransactionPayloadEvent:
		for _, inner := range body.Events {
			found = consume(found, inner)
		}
	case *replication.RowsEvent:
		op, count := body.Type().String(), len(body.Rows)
		if op == "update" {
			count /= 2
		}
		found = append(found, slices.Repeat([]change{{op, string(body.Table.Table)}}, count)...)
	}
	return found
}

func TestFiles(t *testing.T) {
	for _, name := range []string{"compressed-transactions", "partitions", "split-rows", "triggers"} {
		t.Run(name, func(t *testing.T) {
			folder, expected := fixture(t, name)
			var found []change
			check(t, replication.NewBinlogParser().ParseFile(filepath.Join(folder, "mysql-bin.000001"), 0,
				func(event *replication.BinlogEvent) error { found = consume(found, event); return nil }))
			if !slices.Equal(found, expected) {
				t.Errorf("found %v, expected %v", found, expected)
			}
		})
	}
}

func TestStream(t *testing.T) {
	folder, expected := fixture(t, "rotation")
	syncer := replication.NewBinlogSyncer(replication.BinlogSyncerConfig{
		ServerID: 100, Host: "127.0.0.1", Port: serve(t, folder), User: "root"})
	defer syncer.Close()
	stream, err := syncer.StartSync(mysql.Position{Name: "mysql-bin.000001", Pos: 4})
	check(t, err)
	deadline, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var found []change
	for len(found) < len(expected) {
		event, err := stream.GetEvent(deadline)
		check(t, err)
		found = consume(found, event)
	}
	if !slices.Equal(found, expected) {
		t.Errorf("found %v, expected %v", found, expected)
	}
}
