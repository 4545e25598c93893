//! A stand-in for HiveServer2 on a loopback port, and one conversation with it.

use std::io::{self, Write};
use std::net::{Shutdown, TcpListener};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use hs2::{Authentication, Config, Filter, Progress, Session};

const QUERY: &str = "SELECT true, 1Y, 2S, 3, 4L, 0.5D, 1.25BD, 'é', CAST('b' AS binary), DATE '2024-03-05',
    TIMESTAMP '2024-03-05 08:00:00.5', array(1), map('k', named_struct('a', NULL)), CAST(NULL AS varchar(3))";

/// Answers each connection with given bytes, whatever it is asked, and then hangs up.
pub struct Replayer {
    port: u16,
    replies: Sender<Vec<u8>>,
}

impl Replayer {
    pub fn start() -> io::Result<Replayer> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let port = listener.local_addr()?.port();
        let (replies, waiting) = channel::<Vec<u8>>();
        thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                // The client may connect a second time, for an older protocol. That connection gets nothing.
                let _ = socket.write_all(&waiting.try_recv().unwrap_or_default());
                let _ =
                    socket.shutdown(Shutdown::Write).and_then(|()| io::copy(&mut socket, &mut io::sink()));
            }
        });
        Ok(Replayer { port, replies })
    }

    /// Replies that start as a Thrift message does come with no SASL. Others start with the answer to a login.
    pub fn replay(&self, replies: &[u8]) -> hs2::Result<()> {
        let mut config = Config::new("127.0.0.1", self.port);
        if replies.first() == Some(&0x80) {
            config.authentication = Authentication::NoSasl;
        }
        self.replies.send(replies.to_vec()).expect("the server runs");
        converse(&config)
    }
}

pub fn converse(config: &Config) -> hs2::Result<()> {
    let session = Session::open(config)?;
    let mut operation = session.submit(QUERY)?;
    while operation.poll()? == Progress::Running {}
    operation.logs()?;
    let chunk = operation.into_rows()?.into_chunk()?;
    chunk.table().to_string();
    chunk.table().screen(40, 10).to_string();
    session.functions(&Filter::default().name("abs"))?;
    session.table_types()?;
    session.close()
}
