//! Drops a table and makes it again over the same files. No file is ever deleted.

use super::{Method, Migrator, Stop};
use crate::finding::{Code, Finding};
use crate::folders;
use crate::import::{DeclaredTable, Imported};
use crate::plan::{Step, TableName, View};
use crate::render;

/// The second keeps Hive 4 from deleting the files of an external table.
const KEEP_FILES: [(&str, &str); 2] = [("EXTERNAL", "TRUE"), ("external.table.purge", "false")];

impl Migrator<'_> {
    /// With a view, the new table lies under it.
    pub(super) fn recreate(
        &mut self,
        old: &Imported,
        mut new: DeclaredTable,
        view: Option<View>,
    ) -> Result<(), Stop> {
        if old.table.has_flag("transactional") {
            return Err(Stop::blocked(
                Code::Migration,
                "The table would have to be made again, and a transactional one cannot be dropped without \
                 its files.",
            ));
        }
        let location = self.location_of(old).ok_or_else(|| {
            let message = "The table has to be made again, and its statement does not say where its files \
                           lie. Give its location, which DESCRIBE FORMATTED shows.";
            Stop::blocked(Code::NoLocation, message)
        })?;
        if self.moves(old) {
            let message = "The location given is not the table's own. The new table reads only the files \
                           at the new one.";
            self.findings.push(Finding::warning(Code::Migration, message));
        }
        let can_drop =
            !self.request.target.tables.location_means_external || old.table.is_external_on_spark();
        let name = if can_drop { old.name.clone() } else { self.beside(old) };
        let table_name = match &view {
            None => name.clone(),
            Some(_) if can_drop && old.has_view() => old.table_name.clone(),
            Some(_) => name.with_suffix("raw"),
        };
        let partitions = self.restore_partitions(old, &table_name, &location)?;
        new.location = Some(location);
        let create = [vec![Step::Statement(new.create(&table_name))], partitions].concat();
        let drop = if can_drop { self.drop_steps(old) } else { Vec::new() };
        // Where the names allow it, the old table goes only once the new one stands.
        let steps = if table_name == old.table_name { [drop, create] } else { [create, drop] };
        self.plan.steps.extend(steps.concat());
        self.plan.steps.extend(view.map(|view| {
            Step::View(folders::with_keys(View { name: name.clone(), from: table_name, ..view }, &old.keys()))
        }));
        self.table = name;
        self.took(if can_drop { Method::Recreate } else { Method::Beside });
        Ok(())
    }

    fn drop_steps(&mut self, old: &Imported) -> Vec<Step> {
        let mut steps = Vec::new();
        // The statement that we were given may be out of date, so even an external table gets this.
        if !self.request.target.tables.location_means_external {
            let properties = KEEP_FILES.map(|(key, value)| (key.to_owned(), value.to_owned()));
            let set = render::property_list("SET TBLPROPERTIES", &properties).unwrap_or_default();
            steps.push(Step::Comment(
                "This makes DROP TABLE leave the files alone. If it fails, stop here.".to_owned(),
            ));
            steps.push(Step::Statement(format!("ALTER TABLE {} {set}", old.table_name)));
        }
        steps.extend(old.has_view().then(|| Step::Statement(format!("DROP VIEW {}", old.name))));
        steps.push(Step::Statement(format!("DROP TABLE {}", old.table_name)));
        let message = "The table is dropped and made again as an external one, over the same files. Its \
                       grants, constraints and statistics are not carried over.";
        self.findings.push(Finding::note(Code::Migration, message));
        steps
    }

    fn beside(&mut self, old: &Imported) -> TableName {
        let name = old.name.with_suffix("v2");
        let message = format!(
            "Spark cannot drop a managed table without deleting its files, so {} is made beside it. Do not \
             drop {}: the files are still its own.",
            name.name, old.table_name.name
        );
        self.findings.push(Finding::warning(Code::Migration, message));
        name
    }
}
