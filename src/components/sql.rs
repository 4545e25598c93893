//! SQL, coloured and ready to be copied.

use std::ops::Range;

use gloo::timers::future::TimeoutFuture;
use hivesmith_engine::render::{TokenKind, highlight};
use leptos::html::Pre;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser;

const COPY_NOTICE_MS: u32 = 2000;

/// Whole lines of a script. The mark lies within one token.
pub fn coloured(lines: &str, mark: Option<Range<usize>>) -> AnyView {
    let mut offset = 0;
    let token = |(kind, text): (TokenKind, &str)| {
        let class = match kind {
            TokenKind::Keyword => "keyword",
            TokenKind::Builtin => "builtin",
            TokenKind::Name => "identifier",
            TokenKind::Literal => "literal",
            TokenKind::Comment => "comment",
            TokenKind::Plain => "plain",
        };
        let parts = mark.as_ref().and_then(|mark| {
            let (before, rest) = text.split_at_checked(mark.start.checked_sub(offset)?)?;
            let (name, after) = rest.split_at_checked(mark.len())?;
            Some([before, name, after].map(str::to_owned))
        });
        offset += text.len();
        match parts {
            Some([before, name, after]) => {
                view! { <span class=class>{before}<mark>{name}</mark>{after}</span> }.into_any()
            }
            None => view! { <span class=class>{text.to_owned()}</span> }.into_any(),
        }
    };
    highlight(lines).map(token).collect_view().into_any()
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
