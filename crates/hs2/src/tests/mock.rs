//! A HiveServer2 that follows a script and notes each call.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use thrift::protocol::{
    TBinaryInputProtocol, TBinaryOutputProtocol, TCompactInputProtocol, TCompactOutputProtocol,
    TInputProtocol, TMessageIdentifier, TMessageType, TOutputProtocol, TSerializable,
};
use thrift::{ApplicationError, ApplicationErrorKind};

use crate::wire::*;
use crate::{Config, Protocol, Session};

pub const RUNNING: i32 = 1;
pub const FINISHED: i32 = 2;
pub const HANDLE_SECRET: &[u8] = b"0123456789abcdef";

/// What the server will do, and what it has seen.
#[derive(Default)]
pub struct Script {
    pub product: &'static str,
    pub newest_protocol: Option<i32>,
    /// The state for each poll. The last one stays.
    pub states: VecDeque<i32>,
    pub columns: Vec<(&'static str, i32)>,
    /// The answer to each fetch. After the last, batches are empty.
    pub batches: VecDeque<FetchReply>,
    /// Hang up in place of answering this call.
    pub hang_up_at: Option<&'static str>,
    /// In the reply to this call, set the byte at this place to this value, and then hang up.
    pub damage: Option<(&'static str, usize, u8)>,
    pub calls: Vec<String>,
    pub login: Vec<u8>,
    pub statement: Option<ExecuteRequest>,
    pub longest_reply: usize,
}

#[derive(Clone)]
pub struct Mock {
    pub config: Config,
    pub script: Arc<Mutex<Script>>,
}

impl Mock {
    /// A server with SASL PLAIN.
    pub fn start(protocol: Protocol, script: Script) -> Self {
        let mut mock = Self::listen(script, move |mock, socket| mock.serve_sasl(socket, protocol));
        mock.config.protocol = protocol;
        mock
    }

    pub fn listen(
        script: Script,
        serve: impl Fn(&Self, TcpStream) -> io::Result<()> + Clone + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let config = Config::new("127.0.0.1", listener.local_addr().unwrap().port());
        let mock = Self { config, script: Arc::new(Mutex::new(script)) };
        let server = mock.clone();
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (server, serve) = (server.clone(), serve.clone());
                thread::spawn(move || socket.set_nodelay(true).and_then(|()| serve(&server, socket)));
            }
        });
        mock
    }

    pub fn session(&self) -> Session {
        Session::open(&self.config).unwrap()
    }

    pub fn count(&self, call: &str) -> usize {
        self.script.lock().unwrap().calls.iter().filter(|name| *name == call).count()
    }

    fn serve_sasl(&self, mut socket: TcpStream, protocol: Protocol) -> io::Result<()> {
        let mut input = BufReader::new(socket.try_clone()?);
        for _ in ["mechanism", "credentials"] {
            input.read_exact(&mut [0])?;
            self.script.lock().unwrap().login = read_frame(&mut input)?;
        }
        socket.write_all(b"\x05\0\0\0\0")?;
        while !input.fill_buf()?.is_empty() {
            let Some((reply, is_last)) = self.answer(&read_frame(&mut input)?, protocol) else {
                return Ok(());
            };
            // A reply may span frames, and a frame may be empty.
            let (head, tail) = reply.split_at(3);
            let frames = [head, &[], tail].map(|part| [&(part.len() as u32).to_be_bytes(), part].concat());
            socket.write_all(&frames.concat())?;
            if is_last {
                return Ok(());
            }
        }
        self.script.lock().unwrap().calls.push("(client hung up)".into());
        Ok(())
    }

    /// The reply, if any, and whether to hang up after it.
    pub fn answer(&self, request: &[u8], protocol: Protocol) -> Option<(Vec<u8>, bool)> {
        let (mut script, mut reply) = (self.script.lock().unwrap(), Vec::new());
        let call = match protocol {
            Protocol::Binary => script.respond(
                &mut TBinaryInputProtocol::new(request, true),
                &mut TBinaryOutputProtocol::new(&mut reply, true),
            ),
            Protocol::Compact => script.respond(
                &mut TCompactInputProtocol::new(request),
                &mut TCompactOutputProtocol::new(&mut reply),
            ),
        };
        let call = call.unwrap();
        script.calls.push(call.clone());
        script.longest_reply = script.longest_reply.max(reply.len());
        let damage = script.damage.filter(|(name, ..)| *name == call);
        if let Some((_, place, value)) = damage.filter(|(_, place, _)| *place < reply.len()) {
            reply[place] = value;
        }
        (script.hang_up_at != Some(&call)).then_some((reply, damage.is_some()))
    }
}

impl Script {
    /// A finished query with one `bigint` column, `n`, in these batches.
    pub fn numbers(batches: &[&[i64]]) -> Self {
        let batches = batches.iter().map(|values| batch(vec![integers(values, &[])], false)).collect();
        Self {
            states: [FINISHED].into(),
            columns: vec![("n", 4)],
            batches,
            product: "Apache Hive",
            ..Self::default()
        }
    }

    fn respond(
        &mut self,
        input: &mut dyn TInputProtocol,
        output: &mut dyn TOutputProtocol,
    ) -> thrift::Result<String> {
        let call = input.read_message_begin()?;
        input.read_struct_begin()?;
        input.read_field_begin()?;
        let id = HandleId::new(vec![7; 16], HANDLE_SECRET.to_vec());
        let mut reply = Reply { output, call: &call };
        match call.name.as_str() {
            "OpenSession" => {
                let version = OpenSessionRequest::read_from_in_protocol(input)?.protocol_version;
                if self.newest_protocol.is_some_and(|newest| version > newest) {
                    reply.fail("Required field 'client_protocol' is unset!")
                } else {
                    reply.with(OpenSessionReply::new(ok(), version, SessionHandle::new(id)))
                }
            }
            "ExecuteStatement" => {
                self.statement = Some(ExecuteRequest::read_from_in_protocol(input)?);
                reply.with(ExecuteReply::new(ok(), OperationHandle::new(id, 0, !self.columns.is_empty())))
            }
            "GetOperationStatus" => {
                let state = if self.states.len() > 1 {
                    self.states.pop_front()
                } else {
                    self.states.front().copied()
                };
                let progress = ProgressReport::new(thrift::OrderedFloat(0.25));
                reply.with(OperationStatusReply::new(
                    ok(),
                    state,
                    None,
                    None,
                    b"it broke".to_vec(),
                    None,
                    progress,
                    3,
                ))
            }
            "GetResultSetMetadata" => {
                let column = |(name, type_id): &(&str, i32)| {
                    let entry = TypeEntry::new(PrimitiveEntry::new(*type_id, None));
                    ColumnDescription::new(name.as_bytes().to_vec(), TypeDescription::new(vec![entry]), None)
                };
                reply.with(MetadataReply::new(
                    ok(),
                    TableSchema::new(self.columns.iter().map(column).collect()),
                ))
            }
            "FetchResults" => {
                let wants_log = FetchRequest::read_from_in_protocol(input)?.source == Some(1);
                reply.with(match wants_log && self.product != "Impala" {
                    true => batch(vec![strings(&["from the log"])], false),
                    false => self.batches.pop_front().unwrap_or_else(|| FetchReply::new(ok(), false, None)),
                })
            }
            "GetInfo" => reply.with(InfoReply::new(ok(), InfoValue::new(self.product.as_bytes().to_vec()))),
            "GetLog" => reply.with(LogReply::new(ok(), b"from GetLog\n".to_vec())),
            "CancelOperation" | "CloseOperation" | "CloseSession" => reply.with(StatusReply::new(ok())),
            _ => reply.fail("Invalid method name"),
        }?;
        Ok(call.name)
    }
}

struct Reply<'a> {
    output: &'a mut dyn TOutputProtocol,
    call: &'a TMessageIdentifier,
}

impl Reply<'_> {
    fn begin(&mut self, kind: TMessageType) -> thrift::Result<()> {
        self.output.write_message_begin(&TMessageIdentifier::new(
            &self.call.name,
            kind,
            self.call.sequence_number,
        ))
    }

    fn with(&mut self, body: impl TSerializable) -> thrift::Result<()> {
        use thrift::protocol::{TFieldIdentifier, TStructIdentifier, TType};
        self.begin(TMessageType::Reply)?;
        self.output.write_struct_begin(&TStructIdentifier::new("result"))?;
        self.output.write_field_begin(&TFieldIdentifier::new("success", TType::Struct, 0))?;
        body.write_to_out_protocol(self.output)?;
        self.output.write_field_stop()
    }

    fn fail(&mut self, message: &str) -> thrift::Result<()> {
        self.begin(TMessageType::Exception)?;
        let error = ApplicationError::new(ApplicationErrorKind::ProtocolError, message);
        thrift::Error::write_application_error_to_out_protocol(&error, self.output)
    }
}

fn read_frame(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut frame = vec![0; u32::from_be_bytes(length) as usize];
    input.read_exact(&mut frame).map(|()| frame)
}

fn ok() -> Status {
    Status::new(0, None, None, None, None)
}

pub fn batch(columns: Vec<AnyColumn>, has_more_rows: bool) -> FetchReply {
    FetchReply::new(ok(), has_more_rows, RowSet::new(columns, None))
}

pub fn integers(values: &[i64], nulls: &[u8]) -> AnyColumn {
    AnyColumn { i64s: Some(I64Column::new(values.to_vec(), nulls.to_vec())), ..AnyColumn::default() }
}

pub fn strings(values: &[&str]) -> AnyColumn {
    let values = values.iter().map(|text| text.as_bytes().to_vec()).collect();
    AnyColumn { strings: Some(BytesColumn::new(values, Vec::new())), ..AnyColumn::default() }
}
