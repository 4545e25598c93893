use std::env;
use std::ops::Range;

use anyhow::ensure;
use proof::{JsonTable, on_every_server};

use super::generator::Generator;
use super::layouts::lay_out;

/// Enough to meet every layout and every family of keys and values.
const SEEDS: Range<u64> = 0..13;

#[test]
fn generated_json_reads_back() {
    on_every_server(|database| {
        let failures = seeds().filter_map(|seed| {
            let records = Generator::new(seed).records();
            let (file_name, content) = lay_out(&records, seed);
            let error = JsonTable::read_back(database, &format!("seed_{seed}"), file_name, &content).err()?;
            Some(format!("seed {seed}, with the records\n{}\n{error:#}", records.join("\n")))
        });
        let failures: Vec<String> = failures.collect();
        ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
        Ok(())
    });
}

/// `HIVESMITH_SEEDS=100..200` searches further, or repeats one failure.
fn seeds() -> Range<u64> {
    let Ok(text) = env::var("HIVESMITH_SEEDS") else { return SEEDS };
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).expect("HIVESMITH_SEEDS is START..END")
}
