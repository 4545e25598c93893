use anyhow::{Context, Result, ensure};
use hivesmith_engine::convert::{Converter, Recipe};
use hivesmith_engine::rows::{PREVIEW_ROWS, first_records};
use hivesmith_engine::{Design, Input, Part, Settings, Surveyor, design};

use crate::oracle::{Expected, Keys, check_preview, read_records};
use crate::{Database, Json};

/// What a user does with one JSON file: get a script, convert the file if told to, and put it at the
/// table's location.
pub struct JsonTable<'a> {
    pub design: Design,
    database: &'a Database,
    name: &'a str,
    input: Input,
    settings: Settings,
}

impl<'a> JsonTable<'a> {
    /// Runs the whole path, and checks that the table holds every value of the file.
    pub fn read_back(database: &'a Database, name: &'a str, file_name: &str, content: &[u8]) -> Result<Self> {
        let table = Self::design(database, name, file_name, content)?;
        let (counted, records) = (table.design.records, read_records(content)?.len() as u64);
        ensure!(counted == records, "{counted} records were counted, not {records}");
        table.upload(content)?;
        database.run_script(&table.design.script)?;
        table.check(content, Keys::Exactly)?;
        table.rows_as_previewed(content)?;
        Ok(table)
    }

    pub fn design(database: &'a Database, name: &'a str, file_name: &str, content: &[u8]) -> Result<Self> {
        Self::design_with(database, name, file_name, content, Settings::default())
    }

    /// The same with settings of the test's own, such as edits.
    pub fn design_with(
        database: &'a Database,
        name: &'a str,
        file_name: &str,
        content: &[u8],
        settings: Settings,
    ) -> Result<Self> {
        let settings = Settings {
            engine: database.server().engine(),
            table: Some(name.to_owned()),
            location: Some(database.location(name)),
            ..settings
        };
        let input = Input { index: 0, label: file_name.to_owned(), path: Some(file_name.to_owned()) };
        let mut surveyor = Surveyor::new(settings.read.clone());
        surveyor.read(&Part::whole(input.clone()), &content, &mut |_| {})?;
        let design = design(&surveyor.survey(), &settings)?;
        Ok(Self { design, database, name, input, settings })
    }

    /// Puts `content` at the table's location, converted if the script is for converted files.
    pub fn upload(&self, mut content: &[u8]) -> Result<()> {
        let Some(conversion) = self.design.convert else {
            return self.database.write(format!("{}/{}", self.name, self.input.label), content).map(drop);
        };
        let mut converted = Vec::new();
        let recipe = Recipe::new(conversion, &Default::default(), &self.settings)?;
        let mut converter = Converter::new(&recipe, &mut converted)?;
        converter.add(&self.input, &mut content)?;
        converter.finish()?;
        self.database.write(format!("{}/converted.jsonl", self.name), converted).map(drop)
    }

    /// The table's first rows, after checking that the design's preview shows just those.
    pub fn rows_as_previewed(&self, mut content: &[u8]) -> Result<Vec<Json>> {
        let mut records = Vec::new();
        first_records(&self.input, &mut content, &self.settings.read, PREVIEW_ROWS, &mut records)?;
        let rows = self.database.query_json(&format!("SELECT * FROM {} LIMIT {PREVIEW_ROWS}", self.name))?;
        check_preview(&self.design.preview(&records), &rows)
            .with_context(|| format!("with the script\n{}\n", self.design.script))?;
        Ok(rows)
    }

    /// Checks that the table holds the records of `content`.
    pub fn check(&self, content: &[u8], keys: Keys) -> Result<()> {
        let records = read_records(content)?;
        let expected = Expected { table: self.name, columns: &self.design.columns, records: &records, keys };
        expected.check(self.database).with_context(|| format!("with the script\n{}\n", self.design.script))
    }
}
