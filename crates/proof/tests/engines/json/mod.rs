//! Scripts for JSON files read every value back.

mod cases;
mod edits;
mod extremes;
mod generator;
mod hostile;
mod layouts;
mod new_keys;
mod property;
mod serdes;
