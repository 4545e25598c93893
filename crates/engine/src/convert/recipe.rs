//! All that a conversion needs besides the files.

use serde::{Deserialize, Serialize};

use crate::avro::datum::Transcoder;
use crate::avro::versions::versions;
use crate::bigquery::{self, Handler, Reshaping};
use crate::edits::Edits;
use crate::error::Error;
use crate::infer;
use crate::plan::avro::{Times, converted_route, file_schema, strays};
use crate::plan::{Column, edited};
use crate::schema::Schema;
use crate::settings::{Conversion, ReadOptions, Settings};
use crate::survey::Survey;

/// Made where the planner is, and sent to wherever the files are read.
///
/// Without a rewriting or columns, records are copied to JSON Lines as they are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    pub to: Conversion,
    pub(super) read: ReadOptions,
    /// The first step for Avro input.
    pub(super) rewriting: Option<Rewriting>,
    /// The next step: each record becomes a row of these.
    pub(super) columns: Option<Vec<Column>>,
    /// The last step for a BigQuery table.
    pub(super) reshaping: Option<Reshaping>,
    /// Of the output, if that is Avro.
    pub(super) avro_schema: Option<String>,
}

/// The way from every version of an Avro schema into one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rewriting {
    /// Each with the texts that files give its version.
    pub transcoders: Vec<(Vec<String>, Transcoder)>,
    /// What they write, with the fields' names as the source has them.
    pub schema: String,
}

impl Recipe {
    /// Whether [`Recipe::new`] looks at the survey. If not, an empty one will do, and the files are read only once.
    pub fn needs_survey(to: Conversion, settings: &Settings) -> bool {
        let avro = &settings.avro;
        to == Conversion::Avro
            || Handler::chosen(&Survey::default(), settings).is_some()
            || is_edited(settings)
            || !avro.leave_out.is_empty()
            || !avro.renames.is_empty()
    }

    /// For the files that the script for the same survey and settings reads.
    pub fn new(to: Conversion, survey: &Survey, settings: &Settings) -> Result<Recipe, Error> {
        let settings = &*settings.for_input(survey);
        let mut recipe = Recipe {
            to,
            read: settings.read.clone(),
            rewriting: None,
            columns: None,
            reshaping: None,
            avro_schema: None,
        };
        if let Some((columns, reshaping)) = bigquery::reshaping(to, survey, settings)? {
            if survey.is_avro() {
                recipe.rewrite(survey, &bigquery::for_avro_records(settings))?;
            }
            (recipe.columns, recipe.avro_schema) = (Some(columns), reshaping.avro_schema());
            recipe.reshaping = Some(reshaping);
        } else if survey.is_avro() && Recipe::needs_survey(to, settings) {
            recipe.rewrite(survey, settings)?;
        } else if to == Conversion::Avro {
            // JSON Lines from JSON hold no edits, since the script for them makes those.
            let schema = infer::infer(survey, settings, &mut Vec::new())?;
            recipe.shape(&schema, &schema, survey, settings)?;
        }
        Ok(recipe)
    }

    /// Whether a value may turn out not to fit, so that a rejects file is of use.
    pub fn may_reject(&self) -> bool {
        self.columns.is_some()
    }

    fn rewrite(&mut self, survey: &Survey, settings: &Settings) -> Result<(), Error> {
        let versions = versions(&survey.avro)?;
        strays(survey, &versions)?;
        let converted = converted_route(&versions, settings)?;
        let mut transcoders = Vec::new();
        for (index, version) in versions.iter().enumerate() {
            let transcoder = Transcoder::new(&versions, index, &converted.tree);
            let texts = version.texts.iter().map(|text| (*text).to_owned()).collect();
            transcoders.push((texts, transcoder.map_err(|cause| Error::in_file(&version.title(), cause))?));
        }
        self.rewriting = Some(Rewriting {
            transcoders,
            schema: converted.schema.with_source_names().to_json().to_string(),
        });
        if self.to == Conversion::JsonLines || is_edited(settings) {
            return self.shape(&converted.tree.to_schema(), &converted.times, survey, settings);
        }
        self.avro_schema = Some(converted.schema.to_json().to_string());
        Ok(())
    }

    fn shape(
        &mut self,
        schema: &Schema,
        times: &dyn Times,
        survey: &Survey,
        settings: &Settings,
    ) -> Result<(), Error> {
        let mut findings = Vec::new();
        let (columns, _) = edited::converted_columns(schema, survey, &settings.edits, &mut findings)?;
        // The files would hold what the user meant to keep out of them.
        if let Some(fault) = findings.iter().find(|finding| finding.severity == crate::Severity::Error) {
            return Err(Error::Usage(fault.summary()));
        }
        self.avro_schema = (self.to == Conversion::Avro)
            .then(|| file_schema(&columns, times, settings).to_json().to_string());
        self.columns = Some(columns);
        Ok(())
    }
}

fn is_edited(settings: &Settings) -> bool {
    settings.edits != Edits::default()
}
