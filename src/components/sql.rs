//! SQL, coloured and ready to be copied.

use std::ops::Range;

use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::render::{TokenKind, highlight};
use leptos::html::Pre;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser;

const COPY_NOTICE_MS: u32 = 2000;

pub fn coloured(script: &str, mark: Option<Range<usize>>) -> AnyView {
    coloured_part(script, 0..script.len(), mark)
}

/// It takes the whole script, since a literal may begin before the part. The mark lies within one token.
pub fn coloured_part(script: &str, part: Range<usize>, mark: Option<Range<usize>>) -> AnyView {
    let mut spans = Vec::new();
    let mut end = 0;
    for (kind, token) in highlight(script.get(..part.end).unwrap_or_default()) {
        let start = part.start.max(end);
        end += token.len();
        let Some(text) = script.get(start..end).filter(|text| !text.is_empty()) else { continue };
        let pieces = mark.as_ref().and_then(|mark| {
            let (before, rest) = text.split_at_checked(mark.start.checked_sub(start)?)?;
            let (name, after) = rest.split_at_checked(mark.len())?;
            Some([before, name, after].map(str::to_owned))
        });
        spans.push(match pieces {
            Some([before, name, after]) => {
                view! { <span class=class(kind)>{before}<mark>{name}</mark>{after}</span> }.into_any()
            }
            None => view! { <span class=class(kind)>{text.to_owned()}</span> }.into_any(),
        });
    }
    spans.into_any()
}

fn class(kind: TokenKind) -> &'static str {
    match kind {
        TokenKind::Keyword => "keyword",
        TokenKind::Builtin => "builtin",
        TokenKind::Name => "identifier",
        TokenKind::Literal => "literal",
        TokenKind::Comment => "comment",
        TokenKind::Plain => "plain",
    }
}

/// Copies what `text` shows. Where the browser refuses, it selects the text for the user to copy.
#[component]
pub fn CopyButton(text: NodeRef<Pre>, #[prop(into, optional)] disabled: Signal<bool>) -> impl IntoView {
    let notice = RwSignal::new(None);
    let copy = move |_| {
        let Some(text) = text.get() else { return };
        spawn_local(async move {
            let is_copied = browser::copy(&text.text_content().unwrap_or_default()).await;
            if let (false, Ok(Some(selection))) = (is_copied, window().get_selection()) {
                selection.select_all_children(&text).ok();
            }
            notice.try_set(Some(if is_copied { "Copied" } else { "Press Ctrl+C" }));
            TimeoutFuture::new(COPY_NOTICE_MS).await;
            notice.try_set(None);
        });
    };
    view! {
        <button class="copy" aria-live="polite" disabled=disabled on:click=copy>
            {move || notice.get().unwrap_or("Copy")}
        </button>
    }
}
