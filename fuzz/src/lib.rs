//! What the targets share. An error is a fine answer to any input. A panic, a hang or 1 GiB of memory is a fault.

pub mod server;

use hivesmith_engine::convert::{Converter, Recipe};
use hivesmith_engine::rows::{Counter, PREVIEW_ROWS, Record, first_records};
use hivesmith_engine::{
    Choice, Conversion, Design, Engine, Error, Format, Input, Part, ReadOptions, Settings, Survey, Surveyor,
    design, project,
};

/// Nested records with most kinds of value, for targets whose input is not the data.
pub const ORDERS: &[u8] = include_bytes!("../seeds/orders.jsonl");

/// The contents of some files, and what was learnt from them.
pub struct Files<'a> {
    contents: &'a [&'a [u8]],
    pub survey: Survey,
}

impl<'a> Files<'a> {
    pub fn read(contents: &'a [&'a [u8]], options: &ReadOptions) -> Result<Files<'a>, Error> {
        let mut surveyor = Surveyor::new(options.clone());
        for (input, content) in inputs(contents) {
            surveyor.read(&Part::whole(input), &content, &mut |_| {})?;
        }
        Ok(Files { contents, survey: surveyor.survey() })
    }

    pub fn first_records(&self, options: &ReadOptions) -> Result<Vec<Record>, Error> {
        let mut records = Vec::new();
        for (input, mut content) in inputs(self.contents) {
            first_records(&input, &mut content, options, PREVIEW_ROWS, &mut records)?;
        }
        Ok(records)
    }

    /// Also makes all that the page shows of a design.
    pub fn design(&self, settings: &Settings) -> Result<Design, Error> {
        let design = design(&self.survey, settings)?;
        for row in design.outline() {
            design.offers(&row, settings.read.records.as_ref());
            assert!(design.span_of(&row.slot()).is_none_or(|span| design.script.get(span).is_some()));
        }
        let _ = design.to_avsc(&self.survey, settings);
        design.preview(&self.first_records(&settings.read)?);
        let _ = project::check(&design, &self.survey, settings);
        if !design.questions.is_empty() {
            let mut counter = Counter::new(design.questions.clone(), settings.read.clone());
            inputs(self.contents).try_for_each(|(input, mut content)| counter.add(&input, &mut content))?;
        }
        Ok(design)
    }

    /// Each engine reads the files in place, and one also gets another format. The size picks which.
    pub fn design_for_each_engine(&self) {
        let size: usize = self.contents.iter().map(|content| content.len()).sum();
        let chosen = (Engine::ALL[size % Engine::ALL.len()], Some(Format::ALL[size % Format::ALL.len()]));
        for (engine, format) in Engine::ALL.iter().map(|engine| (*engine, None)).chain([chosen]) {
            let _ = self.design(&Settings {
                engine,
                format,
                location: Some("/data/t".into()),
                ..Settings::default()
            });
        }
    }

    /// Whatever a conversion writes must be readable, and hold as many records as it reports.
    pub fn convert(&self, settings: &Settings) {
        for &to in Conversion::ALL {
            if let Ok((output, records @ 1..)) = self.converted(to, settings) {
                let kind = (to == Conversion::JsonLines).then_some(hivesmith_engine::InputKind::Json);
                let read = Files::read(&[&output], &ReadOptions { kind, ..ReadOptions::default() })
                    .map(|it| it.survey);
                match read {
                    Ok(survey) => assert_eq!(survey.records(), records),
                    Err(error) => assert!(error.to_string().contains("limit"), "{error}"),
                }
            }
        }
    }

    fn converted(&self, to: Conversion, settings: &Settings) -> Result<(Vec<u8>, u64), Error> {
        let (recipe, mut output, mut rejects) =
            (Recipe::new(to, &self.survey, settings)?, Vec::new(), Vec::new());
        let mut converter = Converter::new(&recipe, &mut output)?.with_rejects(&mut rejects);
        inputs(self.contents).try_for_each(|(input, mut content)| converter.add(&input, &mut content))?;
        let report = converter.finish()?;
        let records = report.records;
        report.findings(&recipe)?;
        Ok((output, records))
    }
}

fn inputs<'a>(contents: &'a [&'a [u8]]) -> impl Iterator<Item = (Input, &'a [u8])> {
    (0..).zip(contents).map(|(index, content)| {
        let path = format!("file{index}");
        (Input { index, label: path.clone(), path: Some(path) }, *content)
    })
}
