//! The client in each of a server's modes, and the commands that talk to one.

mod modes;
mod profile;
mod proxy;
mod sql;
mod verify;
