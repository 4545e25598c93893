//! The two verdicts on a history: Apache's, and an engine's.

use hashbrown::HashMap;

use super::{History, Mode};
use crate::avro::compat::{Edit, Judge, Mismatch, mismatches};
use crate::avro::lint::bad_defaults;
use crate::finding::{Finding, Location, Severity};
use crate::target::Engine;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// What `SchemaCompatibility` in Avro's Java library says.
    pub avro: bool,
    /// The engine reads the one version's files through the other, and the values mean what they meant.
    pub engine: bool,
    pub faults: Vec<Fault>,
}

/// One that breaks neither verdict is a bad default that no version needs yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub finding: Finding,
    pub breaks_avro: bool,
    pub breaks_engine: bool,
    /// The safest is first.
    pub cures: Vec<Cure>,
}

/// A change to the version that reads. [`History::apply`] makes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cure {
    pub label: String,
    /// The index of the version that it changes.
    pub reader: usize,
    pub(super) writer: usize,
    pub(super) edit: Edit,
}

impl Mode {
    /// Readers and writers, the nearest versions first.
    fn pairs(self, versions: usize) -> Vec<(usize, usize)> {
        use Mode::*;
        let newest = versions.saturating_sub(1);
        let compared = if matches!(self, Backward | Forward | Full) { 1 } else { versions };
        let earlier = (0..newest).rev().take(compared);
        let backward =
            earlier.clone().map(|old| (newest, old)).filter(|_| !matches!(self, Forward | ForwardTransitive));
        let forward =
            earlier.map(|old| (old, newest)).filter(|_| !matches!(self, Backward | BackwardTransitive));
        backward.chain(forward).collect()
    }
}

impl History {
    pub fn judge(&self, mode: Mode, engine: Engine) -> Verdict {
        let mut faults: Vec<Fault> = Vec::new();
        // A reader's fault is told once, with the nearest version that shows it.
        let mut told = HashMap::new();
        for (reader, writer) in mode.pairs(self.editions.len()) {
            for judge in [Judge::Apache, Judge::EngineAndMeaning(engine.target())] {
                for found in mismatches(self.editions[reader].side(), self.editions[writer].side(), judge) {
                    let index = *told.entry((reader, found.code, found.path.clone())).or_insert(faults.len());
                    if index == faults.len() {
                        faults.push(self.fault(found, reader, writer));
                    }
                    match judge {
                        Judge::Apache => faults[index].breaks_avro = true,
                        _ => faults[index].breaks_engine = true,
                    }
                }
            }
        }
        faults.extend(self.bad_defaults());
        Verdict {
            avro: faults.iter().all(|fault| !fault.breaks_avro),
            engine: faults.iter().all(|fault| !fault.breaks_engine),
            faults,
        }
    }

    fn fault(&self, found: Mismatch, reader: usize, writer: usize) -> Fault {
        let cures =
            found.cures.into_iter().map(|(label, edit)| Cure { label, reader, writer, edit }).collect();
        let finding = Finding::new(Severity::Error, found.code, found.message)
            .at(&found.path)
            .first(self.place(reader));
        Fault { finding, breaks_avro: false, breaks_engine: false, cures }
    }

    /// Those of the newest version, which is the one that can still be changed.
    fn bad_defaults(&self) -> Vec<Fault> {
        let Some((newest, edition)) = self.editions.iter().enumerate().next_back() else { return Vec::new() };
        let fault = |(finding, edit): (Finding, Edit)| Fault {
            finding: finding.first(self.place(newest)),
            breaks_avro: false,
            breaks_engine: false,
            cures: vec![Cure {
                label: "Put null first, with \"default\": null".to_owned(),
                reader: newest,
                writer: newest,
                edit,
            }],
        };
        bad_defaults(&edition.schema, edition.root).into_iter().map(fault).collect()
    }

    fn place(&self, edition: usize) -> Option<Location> {
        self.editions[edition].files.first().map(|input| Location { file: input.label.clone(), line: None })
    }
}
