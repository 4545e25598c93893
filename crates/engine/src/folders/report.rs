//! What the user should know about a layout.

use super::keyed::DEFAULT_PARTITION;
use super::tree::{is_partition_folder, is_stray};
use super::{DayOrder, Layout, LayoutKind, dates};
use crate::finding::{Code, Finding, Fix, Location, Severity};
use crate::input::Input;
use crate::plan::Request;
use crate::survey::Survey;
use crate::wording::counted;

/// How Flume, Hadoop's copy command and others name a file while they write it.
const UNFINISHED_ENDINGS: [&str; 4] = [".tmp", "._COPYING_", ".inprogress", ".crdownload"];

const LEFT_OUT: &str = "The folder +tmp holds unfinished files, which were left out.";

pub fn report(
    layout: &Layout,
    is_repaired: bool,
    needs_setting: bool,
    survey: &Survey,
    request: &Request,
    findings: &mut Vec<Finding>,
) {
    findings.extend(strays(layout, survey));
    findings.extend(mapping(layout, request));
    if let Some(obstacle) = &layout.obstacle {
        let message = format!("The table reads every subfolder and has no partitions, since {obstacle}.");
        findings.push(Finding::warning(Code::Subfolders, message));
    }
    if needs_setting {
        let message = "Subfolders are read only in a session that has run the SET in this script. \
                       In any other, a query fails or silently leaves them out.";
        findings.push(Finding::warning(Code::Subfolders, message));
    }
    if is_repaired {
        findings.extend(repaired(layout, request));
    } else if !layout.partitions.is_empty() {
        findings.extend(listed(layout, request));
    }
}

/// Takes the unfinished files out of the inputs of a conversion, and says so if there were any.
pub fn left_out<T>(inputs: &mut Vec<(Input, T)>) -> Option<Finding> {
    let strays: Vec<_> = inputs.extract_if(.., |(input, _)| is_stray(input)).collect();
    let finding = Finding::note(Code::Stray, LEFT_OUT).count(strays.len() as u64);
    Some(finding.first(place(&strays.first()?.0)))
}

fn place(input: &Input) -> Location {
    Location { file: input.label.clone(), line: None }
}

fn strays(layout: &Layout, survey: &Survey) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !survey.strays.is_empty() || layout.tree.lists_stray {
        let is_read = |input: &Input| {
            let path = input.path.as_deref().unwrap_or_default();
            layout.partitions.iter().any(|partition| path.contains(&format!("{}/+tmp/", partition.folder)))
        };
        let (severity, effect) = match layout.partitions.is_empty() || survey.strays.iter().any(is_read) {
            true => {
                (Severity::Error, "Queries may fail on it or read its rows twice. Move it out of LOCATION.")
            }
            false => (Severity::Warning, "It is in no partition, so the table does not read it."),
        };
        let message = format!("{LEFT_OUT} {effect}");
        let first = survey.strays.iter().min_by_key(|input| input.index).map(place);
        findings.push(Finding::new(severity, Code::Stray, message).first(first));
    }
    let is_unfinished = |name: &str| UNFINISHED_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let mut unfinished = survey.inputs();
    unfinished.retain(|input| input.is_in_folder() && input.file_name().is_some_and(is_unfinished));
    if let Some(first) = unfinished.first() {
        let message = "Some files are named as if they were still being written. The table reads them too.";
        findings
            .push(Finding::warning(Code::Stray, message).count(unfinished.len() as u64).first(place(first)));
    }
    findings
}

fn mapping(layout: &Layout, request: &Request) -> Option<Finding> {
    match &layout.tree.mapping[..] {
        [(chosen, _)] if request.settings.folders.under.is_none() && layout.kind == LayoutKind::Flat => {
            let name = Some(chosen.trim_end_matches('/')).filter(|name| is_partition_folder(name))?;
            let message =
                format!("The folder {name} stands for LOCATION, though it is named like one partition.");
            Some(Finding::note(Code::Layout, message).fix(Fix::Under(name.to_owned())))
        }
        [_, _, ..] => {
            Some(Finding::note(Code::Layout, "LOCATION is the folder that holds the chosen folders."))
        }
        _ => None,
    }
}

fn repaired(layout: &Layout, request: &Request) -> Vec<Finding> {
    let message = format!(
        "The table is partitioned by {}. MSCK REPAIR finds every such folder, also those that were not chosen.",
        layout.keys.join(", ")
    );
    let mut findings = vec![Finding::note(Code::Layout, message)];
    let unrepaired = layout.unrepaired(request.target).count() as u64;
    if unrepaired > 0 {
        let message = format!(
            "MSCK REPAIR misses values that are empty or that Hive would escape otherwise. The script adds {} \
             of this kind by name. Give a listing of the table to add any others.",
            counted(unrepaired, "folder")
        );
        findings.push(Finding::warning(Code::UnseenFolders, message).count(unrepaired));
    }
    let has_default = layout.partitions.iter().any(|partition| partition.folder.contains(DEFAULT_PARTITION));
    if has_default && !request.target.tables.default_partition_is_null {
        let message =
            format!("In the folder for rows with no key, the key reads as the text {DEFAULT_PARTITION}.");
        findings.push(Finding::note(Code::Layout, message));
    }
    findings
}

fn listed(layout: &Layout, request: &Request) -> Vec<Finding> {
    let (settings, calendar) = (&request.settings.folders, &layout.calendar);
    let mut findings = Vec::new();
    if layout.kind == LayoutKind::Dated && calendar.order.is_none() {
        let example = layout.partitions.iter().find_map(|partition| dates::find(&partition.folder));
        let message = format!(
            "Folders such as {} do not tell whether the day or the month comes first, so their text is kept \
             as the value. It does not sort by time.",
            example.map(|date| date.text).unwrap_or_default()
        );
        findings.push(Finding::warning(Code::AmbiguousDate, message).fix(Fix::DayOrder(DayOrder::DayFirst)));
    }
    let count = layout.partitions.len() as u64;
    let reads = format!("The table reads only the {} that the script adds.", counted(count, "folder"));
    let gaps = calendar.span.filter(|(first, last)| (*last - *first).whole_days() as u64 >= count);
    let finding = match layout.kind {
        _ if settings.days.is_some() || settings.listing.is_some() => {
            Finding::note(Code::UnseenFolders, reads)
        }
        LayoutKind::Dated => {
            let cure = "For other days give a range of days or a listing, or read the folders recursively.";
            let fill = gaps.map(|(first, last)| Fix::Days(first.to_string(), last.to_string()));
            Finding::warning(Code::UnseenFolders, format!("{reads} {cure}"))
                .fix(fill.unwrap_or(Fix::Recursive))
        }
        _ => {
            let cure = "MSCK REPAIR cannot find others: give a listing, or read the folders recursively.";
            Finding::warning(Code::UnseenFolders, format!("{reads} {cure}")).fix(Fix::Recursive)
        }
    };
    findings.push(finding.count(count));
    findings
}
