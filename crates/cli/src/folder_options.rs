//! The options about folders, partitions and columnar copies.

use clap::Args;
use hivesmith_engine::Settings;
use hivesmith_engine::folders::{DayOrder, FolderSettings};

use crate::options::choice;

#[derive(Args)]
pub struct FolderOptions {
    /// Where the input folder lies below the location, such as dt=2020-01-31 [default: it is the location]
    #[arg(long, value_name = "PATH")]
    under: Option<String>,

    /// A file of the table's URIs, or the output of hdfs dfs -ls -R, aws s3 ls --recursive or gsutil ls
    #[arg(long, value_name = "FILE", value_parser = text_of_file)]
    listing: Option<String>,

    /// The URI of one of the table's files, which shows the location and the layout
    #[arg(long, value_name = "URI", conflicts_with = "listing")]
    object: Vec<String>,

    /// Add a partition for each day's dated folder, such as 2020-01-01..2020-12-31
    #[arg(long, value_name = "FIRST..LAST", value_parser = range_of_days, conflicts_with = "recursive")]
    days: Option<(String, String)>,

    /// How to read a folder such as 02-01-2020 [default: its text is kept]
    #[arg(long, value_name = "ORDER", value_parser = choice::<DayOrder>())]
    day_order: Option<DayOrder>,

    /// Read every subfolder, with no partitions
    #[arg(long)]
    recursive: bool,

    /// Add a copy that is partitioned by this column, and the statement that loads it
    #[arg(long, value_name = "COLUMN")]
    partition_by: Vec<String>,

    /// The folder of a Parquet, ORC or partitioned copy [default: beside the location]
    #[arg(long, value_name = "URI")]
    copy_location: Option<String>,
}

impl FolderOptions {
    /// Overrules the settings with the options that were given.
    pub fn apply(&self, settings: &mut Settings) {
        let objects = (!self.object.is_empty()).then(|| self.object.join("\n"));
        let before = std::mem::take(&mut settings.folders);
        settings.folders = FolderSettings {
            under: self.under.clone().or(before.under),
            listing: self.listing.clone().or(objects).or(before.listing),
            days: self.days.clone().or(before.days),
            day_order: self.day_order.or(before.day_order),
            recursive: self.recursive || (before.recursive && self.days.is_none()),
        };
        if !self.partition_by.is_empty() {
            settings.partition_by.clone_from(&self.partition_by);
        }
        settings.copy_location = self.copy_location.clone().or(settings.copy_location.take());
    }
}

pub fn text_of_file(path: &str) -> std::io::Result<String> {
    std::fs::read_to_string(path)
}

fn range_of_days(text: &str) -> Result<(String, String), &'static str> {
    let (first, last) = text.split_once("..").ok_or("write it like 2020-01-01..2020-12-31")?;
    Ok((first.to_owned(), last.to_owned()))
}
