//! The client against a mock, for what no real server does on demand. It lives inside the crate because
//! the mock is made of the private messages. The tests on real servers are in `hivesmith-proof`.

mod http;
mod mock;
mod results;
mod sessions;
mod tables;
mod urls;
