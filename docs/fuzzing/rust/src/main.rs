#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mysql_common::binlog::{consts::BinlogVersion, events::EventData, BinlogFile};

#[link(name = "mkbinlog")]
extern "C" {
    fn mkb_mutate(data: *mut u8, size: usize, most: usize, seed: u64, bytes: *const ()) -> usize;
}

// libfuzzer-sys gives a buffer of at least `size` and `most` bytes, as mkb_mutate needs.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    unsafe { mkb_mutate(data.as_mut_ptr(), size, most, seed.into(), std::ptr::null()) }
});

// An error is a right answer to a bad log. A panic or a hang is a finding.
fuzz_target!(|log: &[u8]| {
    let Ok(mut file) = BinlogFile::new(BinlogVersion::Version4, log) else {
        return;
    };
    while let Some(Ok(event)) = file.next() {
        if let Ok(Some(EventData::RowsEvent(rows))) = event.read_data() {
            if let Some(table) = file.reader().get_tme(rows.table_id()) {
                rows.rows(table).take(1000).take_while(Result::is_ok).count();
            }
        }
    }
});
