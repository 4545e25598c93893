//! The Hivesmith page and its workers. Every rule about types, names and SQL is the engine's.
//!
//! Files come in through [`intake`]. The [`session`] has them read by [`jobs`], which send [`protocol`] messages
//! to each [`worker`], and derives the design that the [`views`] show.

#![cfg(target_family = "wasm")]

pub mod browser;
pub mod components;
pub mod intake;
pub mod jobs;
pub mod live;
pub mod protocol;
pub mod session;
mod units;
pub mod views;
pub mod worker;
