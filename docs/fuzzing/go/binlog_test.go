package harness

import (
	"bytes"
	"testing"

	"github.com/go-mysql-org/go-mysql/replication"
)

// Go's fuzzer cannot mend checksums, so the parser does not verify them.
func FuzzBinlog(f *testing.F) {
	f.Fuzz(func(t *testing.T, log []byte) {
		events, isLog := bytes.CutPrefix(log, replication.BinLogFileHeader)
		if !isLog {
			return
		}
		for mode := range 3 {
			parser := replication.NewBinlogParser()
			if bytes.Contains(log[:min(len(log), 80)], []byte("MariaDB")) {
				parser.SetFlavor("mariadb")
			}
			parser.SetParseTime(mode == 1)
			parser.SetUseDecimal(mode == 1)
			parser.SetUseFloatWithTrailingZero(mode == 1)
			parser.SetRenderJSONAsMySQLText(mode == 2)
			// An error is a right answer to a bad log. A panic or a hang is a finding.
			_ = parser.ParseReader(bytes.NewReader(events), func(*replication.BinlogEvent) error { return nil })
			parser.Close()
		}
	})
}
