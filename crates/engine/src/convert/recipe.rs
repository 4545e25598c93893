//! All that a conversion needs besides the files.

use serde::{Deserialize, Serialize};

use super::avro::Rewriting;
use crate::error::Error;
use crate::settings::{Conversion, ReadOptions, Settings};
use crate::survey::Survey;

/// Made where the planner is, and sent to wherever the files are read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    pub to: Conversion,
    pub(super) read: ReadOptions,
    /// For Avro to Avro.
    pub(super) rewriting: Option<Rewriting>,
}

impl Recipe {
    /// Whether [`Recipe::new`] looks at the survey. If not, an empty one will do, and the files are read only once.
    pub fn needs_survey(to: Conversion) -> bool {
        to == Conversion::Avro
    }

    /// For the files that the script for the same survey and settings reads.
    pub fn new(to: Conversion, survey: &Survey, settings: &Settings) -> Result<Recipe, Error> {
        let rewriting = match to {
            Conversion::JsonLines => None,
            Conversion::Avro if survey.is_avro() => Some(Rewriting::new(survey, settings)?),
            Conversion::Avro => return Err(Error::Usage("JSON cannot be converted to Avro".to_owned())),
        };
        Ok(Recipe { to, read: settings.read.clone(), rewriting })
    }

    pub(super) fn avro_schema(&self) -> Option<&str> {
        self.rewriting.as_ref().map(|rewriting| rewriting.schema.as_str())
    }
}
