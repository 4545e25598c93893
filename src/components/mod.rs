//! Parts that any view may use. They know nothing of the session.

mod choice_select;
mod fields;
mod file_button;
mod sql;
mod virtual_list;

pub use choice_select::{choice_select, select};
pub use fields::{check_field, text_field};
pub use file_button::FileButton;
pub use sql::{CopyButton, coloured};
pub use virtual_list::VirtualList;
