//! Records the seeds of `hs2_reply` from a server on a loopback port: `cargo run --example record_replies PORT`.

use std::error::Error;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::{env, fs, thread};

/// The answer to a login: a status, and a length of zero.
const LOGIN_BYTES: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let port: u16 = env::args().nth(1).ok_or("give the server's port")?.parse()?;
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let config = hs2::Config::new("127.0.0.1", listener.local_addr()?.port());
    let conversation = thread::spawn(move || hivesmith_fuzz::server::converse(&config));
    let replies = relay(listener.accept()?.0, TcpStream::connect(("127.0.0.1", port))?)?;
    conversation.join().expect("the client does not panic")?;

    let (mut frames, mut messages) = (&replies[LOGIN_BYTES..], Vec::new());
    while let Some((length, rest)) = frames.split_first_chunk() {
        let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
        messages.extend_from_slice(message);
        frames = rest;
    }
    fs::write("seeds/replies-nosasl.bin", messages)?;
    Ok(fs::write("seeds/replies-sasl.bin", replies)?)
}

/// Returns all that the server sent.
fn relay(mut client: TcpStream, mut server: TcpStream) -> io::Result<Vec<u8>> {
    let (mut requests, mut onward) = (client.try_clone()?, server.try_clone()?);
    thread::spawn(move || {
        io::copy(&mut requests, &mut onward).and_then(|_| onward.shutdown(Shutdown::Write))
    });
    let (mut replies, mut buffer) = (Vec::new(), [0; 4096]);
    while let count @ 1.. = server.read(&mut buffer)? {
        client.write_all(&buffer[..count])?;
        replies.extend_from_slice(&buffer[..count]);
    }
    Ok(replies)
}
