//! A design as the rows of a tree, for showing to people.

use hashbrown::{HashMap, HashSet};

use crate::design::Design;
use crate::edits::{Edit, Edits, Order, Role, Shape, Slot};
use crate::path::{Path, Segment};
use crate::plan::{Column, SqlType};
use crate::profile::Kind;
use crate::schema::{Field, Node, Reason, Type};

/// A column, or a field inside one. Arrays and maps have no rows of their own: their fields hang from them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub path: Path,
    pub role: Role,
    /// 0 for a column.
    pub depth: usize,
    pub name: String,
    /// The name in the source, where it differs by more than letter case.
    pub renamed_from: Option<String>,
    /// Without the fields of structs, which are the rows that follow.
    pub type_text: String,
    pub has_children: bool,
    pub is_guess: bool,
    /// The source has it, and the table does not.
    pub is_left_out: bool,
    pub remark: Option<String>,
    /// How many of its parents hold a value here, and how many parents there are. Only a scan knows.
    pub presence: Option<(u64, u64)>,
    /// The first value, as it is written in the file.
    pub sample: Option<String>,
}

/// Which edits make sense for a row. Any row with a path can be named, commented on, moved and left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offers {
    /// A type and a transform.
    pub typing: bool,
    pub shapes: Vec<Shape>,
    pub mixed_kinds: bool,
    /// [`Edit::AddColumn`].
    pub added_column: bool,
    pub partition: bool,
    /// The edit that takes the records from here.
    pub records: Option<Edit>,
}

impl Row {
    pub fn slot(&self) -> Slot {
        Slot { path: self.path.clone(), role: self.role }
    }
}

impl Design {
    /// Every column and field, parents before their children. Those that are left out follow their siblings.
    pub fn outline(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        self.add_rows(&self.columns, &self.schema.fields, &Path::default(), self.records, 0, &mut rows);
        rows
    }

    fn add_rows(
        &self,
        columns: &[Column],
        fields: &[Field],
        parent: &Path,
        parents: u64,
        depth: usize,
        rows: &mut Vec<Row>,
    ) {
        let nodes: HashMap<&Segment, &Node> = fields.iter().map(|field| (&field.key, &field.node)).collect();
        for column in columns {
            let node = match column.role {
                Role::Added(_) => self.schema.node(&column.source),
                _ => column.source.segments().last().and_then(|key| nodes.get(key).copied()),
            };
            rows.push(row(column, node, parents, depth));
            let (fields, objects) = match node.map(Node::innermost) {
                Some(Node { data_type: Type::Struct(fields), evidence, .. }) => {
                    (&fields[..], evidence.tally.count(Kind::Object))
                }
                _ => (&[][..], 0),
            };
            if let Some(first) = column.sql_type.fields().first() {
                self.add_rows(
                    column.sql_type.fields(),
                    fields,
                    &first.source.parent(),
                    objects,
                    depth + 1,
                    rows,
                );
            }
        }
        let kept = columns.iter().filter(|column| !matches!(column.role, Role::Added(_)));
        let kept: HashSet<&Segment> = kept.filter_map(|column| column.source.segments().last()).collect();
        for field in fields.iter().filter(|field| !kept.contains(&field.key)) {
            let column = Column::new(field.source_name(), parent.child(field.key.clone()), SqlType::JsonText);
            let type_text = "left out".to_owned();
            rows.push(Row {
                type_text,
                is_left_out: true,
                ..row(&column, Some(&field.node), parents, depth)
            });
        }
    }

    /// `records` is the path that the records are taken from now.
    pub fn offers(&self, row: &Row, records: Option<&Path>) -> Offers {
        let Some(node) = self.schema.node(&row.path) else { return Offers::default() };
        let (is_scanned, is_original) = (node.reason != Reason::Declared, row.role == Role::Original);
        let holds_scalars = matches!(node.innermost().data_type, Type::Scalar(_) | Type::Json);
        let below = |wanted: Segment| row.path.segments().iter().filter(|it| **it == wanted).count();
        let holds_records = match &node.data_type {
            Type::Array(inner) | Type::Map(inner) => {
                matches!(inner.data_type, Type::Struct(_) | Type::Map(_))
            }
            other => matches!(other, Type::Struct(_)),
        };
        let records_path = || {
            let star = matches!(node.data_type, Type::Map(_)).then_some(Segment::AnyKey);
            let above = records.into_iter().flat_map(Path::segments);
            above.chain(row.path.segments()).cloned().chain(star).collect()
        };
        Offers {
            typing: holds_scalars && !matches!(row.role, Role::Kind(_)),
            shapes: match (&node.in_arrays().data_type, &node.data_type) {
                _ if !is_original => Vec::new(),
                (Type::Struct(_) | Type::Map(_), _) if is_scanned => {
                    vec![Shape::Struct, Shape::Map, Shape::Json]
                }
                (_, Type::Scalar(_) | Type::Json) => Vec::new(),
                _ => vec![Shape::Json],
            },
            mixed_kinds: node.innermost().reason == Reason::MixedKinds && !matches!(row.role, Role::Added(_)),
            added_column: below(Segment::AnyKey) == 0 && below(Segment::Element) <= 1,
            partition: row.depth == 0
                && !row.is_left_out
                && matches!(node.data_type, Type::Scalar(_))
                && below(Segment::Element) == 0,
            records: (is_scanned && holds_records).then(|| Edit::Records(Some(records_path()))),
        }
    }
}

impl Edits {
    /// The edit that moves one of the rows of an outline up or down among its siblings, if there is room.
    pub fn moved(rows: &[Row], index: usize, by: isize) -> Option<Edit> {
        let row = rows.get(index)?;
        let start =
            rows[..index].iter().rposition(|other| other.depth < row.depth).map_or(0, |parent| parent + 1);
        let family = rows[start..].iter().take_while(|other| other.depth >= row.depth);
        let siblings =
            family.filter(|it| it.depth == row.depth && !it.is_left_out && !it.path.segments().is_empty());
        let mut slots: Vec<Slot> = siblings.map(Row::slot).collect();
        let from = slots.iter().position(|slot| *slot == row.slot())?;
        let to = from.checked_add_signed(by).filter(|to| *to < slots.len())?;
        let slot = slots.remove(from);
        slots.insert(to, slot);
        Some(Edit::Order(Order {
            parent: if row.depth == 0 { Path::default() } else { row.path.parent() },
            slots,
        }))
    }
}

fn row(column: &Column, node: Option<&Node>, parents: u64, depth: usize) -> Row {
    let innermost = node.map(Node::innermost);
    let samples = innermost.into_iter().flat_map(|node| &node.evidence.sightings);
    let first_sample =
        samples.filter(|seen| seen.kind != Kind::Null && seen.sample.is_some()).min_by_key(|seen| seen.place);
    Row {
        path: column.source.clone(),
        role: column.role,
        depth,
        name: column.name.clone(),
        renamed_from: match column.source.segments().last() {
            _ if column.role != Role::Original => Some(column.source.to_string()),
            Some(Segment::Key(key)) if key.to_lowercase() != column.name.to_lowercase() => Some(key.clone()),
            _ => None,
        },
        type_text: column.sql_type.short_text(),
        has_children: matches!(column.sql_type.innermost(), SqlType::Struct(_)),
        is_guess: column.change.is_none() && innermost.is_some_and(|node| node.reason.is_guess()),
        is_left_out: false,
        remark: column.remark.clone(),
        presence: node
            .filter(|node| node.reason != Reason::Declared)
            .map(|node| (node.evidence.tally.non_null().min(parents), parents)),
        sample: first_sample.and_then(|seen| seen.sample.clone()),
    }
}
