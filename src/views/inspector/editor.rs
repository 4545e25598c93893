//! The edits of one column or field. The engine says which of them are on offer.

use hivesmith_engine::edits::{Edit, FieldEdits, Role, Shape, Slot};
use hivesmith_engine::{Choice, Offers};
use leptos::prelude::*;

use super::transform::transform_fields;
use crate::browser;
use crate::components::{action, check_field, choice_select, select, text_field};
use crate::session::Session;
use crate::views::schema::Tree;
use crate::views::type_field::type_field;

#[derive(Clone, Copy)]
pub struct Editor {
    session: Session,
    tree: Tree,
    slot: StoredValue<Slot>,
    pub chosen: Memo<FieldEdits>,
    offers: Memo<Offers>,
}

pub fn editor(session: Session, tree: Tree, slot: Slot) -> AnyView {
    let slot = StoredValue::new(slot);
    let chosen = Memo::new(move |_| {
        let Slot { path, role } = slot.get_value();
        session.settings.read().edits.of(&path, role).cloned().unwrap_or_default()
    });
    let offers = Memo::new(move |_| match (session.last_design.get(), tree.selected_row()) {
        (Some(design), Some(row)) => design.offers(&row, session.settings.read().read.records.as_ref()),
        _ => Offers::default(),
    });
    let editor = Editor { session, tree, slot, chosen, offers };
    let leave = |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" {
            browser::focus("[role=tree]");
        }
    };
    view! {
        <div class="editor" role="group" aria-label="Edits" on:keydown=leave>
            {editor.fields()}
            <div class="buttons">{editor.actions()}</div>
        </div>
    }
    .into_any()
}

impl Editor {
    pub fn edit(self, edit: impl FnOnce(Slot) -> Edit) {
        self.session.edit(edit(self.slot.get_value()));
    }

    fn fields(self) -> Vec<AnyView> {
        let Editor { tree, chosen, offers, .. } = self;
        let name = Signal::derive(move || tree.selected_row().map(|row| row.name).unwrap_or_default());
        let type_text =
            Signal::derive(move || tree.selected_row().map(|row| row.type_text).unwrap_or_default());
        let data_type = move || {
            let on_change = Callback::new(move |scalar| self.edit(|slot| Edit::Type(slot, scalar)));
            type_field(
                "Type".to_owned(),
                type_text,
                Signal::derive(move || chosen.read().data_type),
                on_change,
            )
        };
        let mixed_kinds = move || {
            let on_change = move |how| self.edit(|slot| Edit::MixedKinds(slot.path, how));
            choice_select(
                "Mixed kinds",
                Some("As for the table"),
                move || chosen.read().mixed_kinds,
                on_change,
            )
        };
        let shapes = Memo::new(move |_| offers.read().shapes.clone());
        vec![
            text_field(
                "Name",
                name,
                move || chosen.get().name,
                move |name| self.edit(|slot| Edit::Name(slot, name)),
            ),
            self.if_offered(|offers| offers.typing, data_type),
            (move || (!shapes.read().is_empty()).then(|| self.shape_select(&shapes.get()))).into_any(),
            self.if_offered(|offers| offers.mixed_kinds, mixed_kinds),
            self.if_offered(|offers| offers.typing, move || transform_fields(self)),
            text_field(
                "Comment",
                "",
                move || chosen.get().comment,
                move |comment| self.edit(|slot| Edit::Comment(slot, comment)),
            ),
        ]
    }

    fn if_offered(self, test: fn(&Offers) -> bool, field: impl Fn() -> AnyView + Send + 'static) -> AnyView {
        let is_offered = Memo::new(move |_| test(&self.offers.read()));
        let field: Box<dyn Fn() -> AnyView + Send> = Box::new(field);
        (move || is_offered.get().then(&field)).into_any()
    }

    fn shape_select(self, shapes: &[Shape]) -> AnyView {
        let entries =
            [("", "As inferred")].into_iter().chain(shapes.iter().map(|shape| (shape.name(), shape.title())));
        select(
            "Shape",
            entries.collect(),
            Signal::derive(move || self.chosen.read().shape.map_or("", Shape::name)),
            Box::new(move |name| self.edit(|slot| Edit::Shape(slot.path, Shape::from_name(name)))),
        )
    }

    fn actions(self) -> Vec<AnyView> {
        let Editor { session, tree, slot, chosen, offers } = self;
        let label = |text: &str, is_shown: bool| is_shown.then(|| text.to_owned());
        let is_nested = move || tree.selected_row().is_some_and(|row| row.depth > 0);
        let is_added = matches!(slot.read_value().role, Role::Added(_));
        let add_column = move || {
            let added = session.settings.read().edits.next_added(&slot.read_value().path);
            self.edit(|slot| Edit::AddColumn(slot.path));
            session.selection.set(Some(added));
        };
        let reset = move || {
            self.edit(Edit::Reset);
            if is_added {
                session.select(&slot.get_value().path);
            }
        };
        let mover = |text: &'static str, by: isize| {
            action(
                move || label(text, tree.move_selected(by).is_some()),
                move || session.edit_if(tree.move_selected(by)),
            )
        };
        vec![
            check_field(
                "Leave out",
                move || chosen.read().left_out,
                move |out| self.edit(|slot| Edit::LeaveOut(slot, out)),
            ),
            self.if_offered(|offers| offers.partition, move || self.partition_box()),
            view! { <hr /> }.into_any(),
            mover("Move up", -1),
            mover("Move down", 1),
            action(
                move || {
                    label(
                        if is_nested() { "Lift to a column" } else { "Add a second column" },
                        offers.read().added_column,
                    )
                },
                add_column,
            ),
            action(
                move || label("Take the records from here", offers.read().records.is_some()),
                move || {
                    session.edit_if(offers.get().records);
                    session.selection.set(None);
                },
            ),
            action(
                move || {
                    label(
                        if is_added { "Remove the column" } else { "Reset" },
                        *chosen.read() != FieldEdits::default(),
                    )
                },
                reset,
            ),
        ]
    }

    fn partition_box(self) -> AnyView {
        let name = move || self.tree.selected_row().map(|row| row.name).unwrap_or_default();
        check_field(
            "Partition by it",
            move || {
                self.session.settings.read().partition_by.iter().any(|key| key.eq_ignore_ascii_case(&name()))
            },
            move |is_key| self.session.edit(Edit::Partition(name(), is_key)),
        )
    }
}
