//! The distinct schemas of a survey, parsed, each with its files.

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::age::{age, oldest_first};
use super::datum::Sightings;
use super::schema::{AvroSchema, Id, Kind, Library, document, parse};
use super::survey::{AvroFile, AvroSurvey};
use crate::error::Error;
use crate::finding::Location;
use crate::sorting::Sorting;

#[derive(Clone)]
pub struct Version<'a> {
    pub schema: AvroSchema,
    /// In the order of the inputs.
    pub files: Vec<&'a AvroFile>,
    /// Each way in which its files spell it.
    pub texts: Vec<&'a str>,
    pub seen: Sightings,
    pub has_unseen_times: bool,
}

/// One schema text with its data files, or one schema file.
struct Document<'a> {
    json: Value,
    version: Version<'a>,
}

/// Oldest first, going by the path of each one's newest file. A schema file that only lends its types to another is none.
pub fn versions(survey: &AvroSurvey) -> Result<Vec<Version<'_>>, Error> {
    let mut documents = documents(survey)?;
    let lenders = resolve(&mut documents)?;
    let root_of = |document: &Document| document.version.schema[document.version.schema.root].clone();
    let mains = documents.iter().enumerate().filter(|(index, _)| !lenders.contains(index));
    let main_names: HashSet<String> = mains.map(|(_, main)| root_of(main).full_name().to_owned()).collect();
    let has_record = documents.iter().any(|document| matches!(root_of(document).kind, Kind::Record(_)));

    let mut versions: Vec<Version> = Vec::new();
    let mut by_text: HashMap<String, usize> = HashMap::new();
    for (index, document) in documents.into_iter().enumerate() {
        let (root, version) = (root_of(&document), document.version);
        let is_a_part = lenders.contains(&index) && !main_names.contains(root.full_name())
            || has_record && matches!(root.kind, Kind::Enum(_) | Kind::Fixed(_));
        if is_a_part && !version.has_data() {
            continue;
        }
        let place = *by_text.entry(version.schema.to_json().to_string()).or_insert(versions.len());
        // Sightings go by ids, which two spellings of one schema need not share.
        match versions.get_mut(place).filter(|same| same.schema == version.schema) {
            Some(same) => same.merge(version),
            None => versions.push(version),
        }
    }
    if versions.len() > 1 {
        versions = oldest_first(versions, |version| version.files.iter().map(|file| age(&file.input)).max());
    }
    Ok(versions)
}

/// In the order of the inputs, with their schemas not parsed yet.
fn documents(survey: &AvroSurvey) -> Result<Vec<Document<'_>>, Error> {
    let mut documents = Vec::new();
    for (text, usage) in &survey.schemas {
        let (data, schemas): (Vec<_>, Vec<_>) = usage.files.iter().partition(|file| file.data.is_some());
        for files in schemas.chunks(1).chain([&data[..]]).filter(|files| !files.is_empty()) {
            let json = document(text).map_err(|cause| invalid(files[0], cause))?;
            let version = Version {
                schema: AvroSchema::default(),
                files: files.to_vec(),
                texts: vec![text],
                seen: usage.seen.clone(),
                has_unseen_times: usage.has_unseen_times,
            };
            documents.push(Document { json, version });
        }
    }
    documents.order_by_key(|document| document.version.files[0].input.index);
    Ok(documents)
}

/// Parses each schema, and gives the documents that lend a type to another.
fn resolve(documents: &mut [Document]) -> Result<HashSet<usize>, Error> {
    let (jsons, mut versions): (Vec<&Value>, Vec<&mut Version>) =
        documents.iter_mut().map(|document| (&document.json, &mut document.version)).unzip();
    let folder = |version: &Version| {
        version.files[0].input.label.rsplit_once(['/', '\\']).unwrap_or_default().0.to_owned()
    };
    let mut library = Library::default();
    (0..).zip(&jsons).for_each(|(index, json)| library.add(index, &folder(versions[index]), json));
    let mut lenders = HashSet::new();
    for (index, (json, version)) in jsons.iter().zip(&mut versions).enumerate() {
        let (schema, used) =
            parse(json, &library, &folder(version)).map_err(|cause| invalid(version.files[0], cause))?;
        // Of two files that use each other, the first is taken for the main one.
        if !lenders.contains(&index) {
            lenders.extend(used.into_iter().filter(|lender| *lender != index));
        }
        version.schema = schema;
    }
    Ok(lenders)
}

fn invalid(file: &AvroFile, cause: impl std::fmt::Display) -> Error {
    Error::in_file(&file.input.label, format!("the Avro schema is not valid: {cause}"))
}

impl<'a> Version<'a> {
    fn merge(&mut self, other: Version<'a>) {
        self.files.extend(other.files);
        self.files.order_by_key(|file| file.input.index);
        self.texts.extend(other.texts);
        self.seen.merge(other.seen);
        self.has_unseen_times |= other.has_unseen_times;
    }

    /// A schema that comes from no input, such as an existing table's.
    pub fn alone(schema: AvroSchema) -> Version<'static> {
        Version {
            schema,
            files: Vec::new(),
            texts: Vec::new(),
            seen: Sightings::default(),
            has_unseen_times: false,
        }
    }

    /// An existing table's schema. It stands for files that were not seen, which may need its aliases and defaults.
    pub fn is_table(&self) -> bool {
        self.files.is_empty()
    }

    pub fn has_data(&self) -> bool {
        self.files.iter().any(|file| file.data.is_some())
    }

    /// The type of a row. A schema file that lists several named types means the last, which uses the others.
    pub fn row_type(&self) -> Id {
        let schema = &self.schema;
        let branches = schema.branches(schema.root);
        let is_a_list = !self.has_data() && branches.iter().all(|id| schema[*id].name.is_some());
        let last_record = branches.into_iter().rfind(|id| matches!(schema[*id].kind, Kind::Record(_)));
        last_record.filter(|_| is_a_list).unwrap_or(schema.root)
    }

    pub fn first(&self) -> Option<Location> {
        self.files.first().map(|file| Location { file: file.input.label.clone(), line: None })
    }

    /// Its files in a few words that hold no local path, such as `logs/a.avro and 3 more files`.
    pub fn title(&self) -> String {
        let Some(first) = self.files.first() else { return "the table".to_owned() };
        let name = first.input.path.as_ref().unwrap_or(&first.input.label);
        match self.files.len() as u64 - 1 {
            0 => name.clone(),
            more => format!("{name} and {}", crate::wording::counted(more, "more file")),
        }
    }
}
