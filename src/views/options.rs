//! Choices for the whole table: how it is declared, what reads it, and rules for its types.

use std::mem::discriminant;

use hivesmith_engine::edits::Edit;
use hivesmith_engine::plan::TableOptions;
use hivesmith_engine::schema::{Node, Scalar, Type};
use hivesmith_engine::target::SERDE_NAMES;
use leptos::prelude::*;

use super::panels::Panel;
use super::type_field::type_field;
use crate::components::{Pairs, TextField, check_field, choice_select, datalist, pair_list};
use crate::session::Session;

pub const PANEL: Panel = Panel::new("Options", panel);

const SERDE_SUGGESTIONS: &str = "suggested-serdes";

/// Picks one of the options, to be read or written.
type Lens<T> = fn(&mut TableOptions) -> &mut T;

#[derive(Clone, Copy)]
struct Form(Session);

fn panel(session: Session) -> AnyView {
    let form = Form(session);
    let table = vec![
        form.text("Database", "the current one", None, |options| &mut options.database),
        form.words("Words to quote always", "user, order", |options| &mut options.reserved_words),
        form.check("IF NOT EXISTS", |options| &mut options.if_not_exists),
        form.check("Managed table", |options| &mut options.managed),
        form.check("Quote only where needed", |options| &mut options.quote_only_where_needed),
        form.pairs("Table properties", |options| &mut options.table_properties),
    ];
    let serde = vec![
        form.text("SerDe", "the usual", Some(SERDE_SUGGESTIONS), |options| &mut options.serde),
        form.words("Jars to add", "hdfs:///a.jar", |options| &mut options.jars),
        form.text("Input format", "text", None, |options| &mut options.input_format),
        form.text("Output format", "text", None, |options| &mut options.output_format),
        form.pairs("SerDe properties", |options| &mut options.serde_properties),
        datalist(SERDE_SUGGESTIONS, SERDE_NAMES.iter().map(|(name, _)| (*name).to_owned()).collect()),
    ];
    let groups = [table, serde, rules(session)].map(|fields| view! { <div class="form">{fields}</div> });
    view! { <div class="split options">{Vec::from(groups)}</div> }.into_any()
}

impl Form {
    fn get<T: Clone>(self, lens: Lens<T>) -> T {
        lens(&mut self.0.settings.read().options.clone()).clone()
    }

    fn set<T>(self, lens: Lens<T>, value: T) {
        self.0.change(|settings| *lens(&mut settings.options) = value);
    }

    fn text(
        self,
        label: &'static str,
        placeholder: &'static str,
        suggestions: Option<&'static str>,
        lens: Lens<Option<String>>,
    ) -> AnyView {
        let value = Signal::derive(move || self.get(lens).unwrap_or_default());
        let on_text = Box::new(move |text: String| {
            self.set(lens, Some(text).filter(|text| !text.is_empty()));
            Ok(())
        });
        view! { <TextField label placeholder value on_text suggestions /> }.into_any()
    }

    fn words(self, label: &'static str, placeholder: &'static str, lens: Lens<Vec<String>>) -> AnyView {
        let on_text = Box::new(move |text: String| {
            self.set(
                lens,
                text.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect(),
            );
            Ok(())
        });
        view! { <TextField label placeholder value=Signal::derive(move || self.get(lens).join(" ")) on_text /> }.into_any()
    }

    fn check(self, label: &'static str, lens: Lens<bool>) -> AnyView {
        check_field(label, move || self.get(lens), move |is_on| self.set(lens, is_on))
    }

    fn pairs(self, title: &'static str, lens: Lens<Pairs>) -> AnyView {
        let on_change = Callback::new(move |pairs| self.set(lens, pairs));
        pair_list(title, ["Key", "Value"], Signal::derive(move || self.get(lens)), on_change)
    }
}

fn rules(session: Session) -> Vec<AnyView> {
    let settings = session.settings;
    let types = Memo::new(move |_| {
        let mut types = Vec::new();
        let design = session.last_design.get();
        design
            .iter()
            .flat_map(|design| &design.schema.fields)
            .for_each(|field| add_types(&field.node, &mut types));
        for rule in &settings.read().edits.type_rules {
            match types.iter_mut().find(|known| discriminant(*known) == discriminant(&rule.every)) {
                Some(known) => *known = rule.every,
                None => types.push(rule.every),
            }
        }
        types
    });
    vec![
        choice_select(
            "Order of columns",
            None,
            move || Some(settings.read().edits.sort),
            move |sort| session.edit_if(sort.map(Edit::Sort)),
        ),
        choice_select(
            "Paths with mixed kinds",
            None,
            move || Some(settings.read().edits.mixed_kinds),
            move |how| session.edit_if(how.map(Edit::AllMixedKinds)),
        ),
        (move || types.get().into_iter().map(|every| type_rule(session, every)).collect_view()).into_any(),
    ]
}

/// One of each, whatever its size.
fn add_types(node: &Node, types: &mut Vec<Scalar>) {
    match node.data_type {
        Type::Scalar(scalar) if types.iter().all(|known| discriminant(known) != discriminant(&scalar)) => {
            types.push(scalar)
        }
        _ => node.children().into_iter().for_each(|(_, child)| add_types(child, types)),
    }
}

fn type_rule(session: Session, every: Scalar) -> AnyView {
    let name: String = every.to_string().chars().take_while(char::is_ascii_alphabetic).collect();
    let chosen = Signal::derive(move || {
        session
            .settings
            .read()
            .edits
            .type_rules
            .iter()
            .find(|rule| rule.every == every)
            .map(|rule| rule.becomes)
    });
    let on_change = Callback::new(move |becomes| session.edit(Edit::TypeRule(every, becomes)));
    type_field(format!("Every {name} as"), name.into(), chosen, on_change)
}
