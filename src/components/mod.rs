//! Parts that any view may use. They know nothing of the session.

mod choice_select;
mod file_button;
mod virtual_list;

pub use choice_select::choice_select;
pub use file_button::FileButton;
pub use virtual_list::VirtualList;
