//! Parts that any view may use. They know nothing of the session.

mod blocks;
mod choice_select;
mod fields;
mod file_button;
mod pair_list;
mod sql;
mod virtual_list;

pub use blocks::{grid, text_area};
pub use choice_select::{choice_select, select};
pub use fields::{TextField, action, check_field, datalist, text_field};
pub use file_button::FileButton;
pub use pair_list::{Pairs, pair_list};
pub use sql::{CopyButton, coloured, coloured_part};
pub use virtual_list::VirtualList;
