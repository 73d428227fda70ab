//! A web server on loopback, whose answers a test writes.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Server {
    /// Such as `127.0.0.1:4000`.
    pub host: String,
    targets: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` gets the request's target, and how many requests came before it.
    pub fn new(answer: impl Fn(&str, usize) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { host: listener.local_addr().unwrap().to_string(), targets: Arc::default() };
        let targets = server.targets.clone();
        let serve = Arc::new(move |mut stream: TcpStream| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
            let earlier = {
                let mut targets = targets.lock().unwrap();
                targets.push(target.into());
                targets.len() - 1
            };
            _ = stream.write_all(&answer(target, earlier));
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serve = serve.clone();
                thread::spawn(move || serve(stream));
            }
        });
        server
    }

    pub fn targets(&self) -> Vec<String> {
        self.targets.lock().unwrap().clone()
    }
}

/// `status` may go on with further lines of the head.
pub fn reply(status: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, end) = (body.as_ref(), "connection: close\r\n\r\n");
    let head = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n{end}", body.len());
    [head.as_bytes(), body].concat()
}
