//! Every test that needs a real server. They share one binary, so that it is linked once.

mod avro;
mod bigquery;
mod client;
mod folders;
mod json;
mod live;
mod own_serde;
